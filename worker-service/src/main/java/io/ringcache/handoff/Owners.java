package io.ringcache.handoff;

import io.ringcache.control.ControlClient;
import io.ringcache.control.handoff.v1.PageHandoffGrpc;
import io.ringcache.control.handoff.v1.PageHandoffGrpc.PageHandoffFutureStub;
import io.ringcache.membership.Worker;
import io.ringcache.trust.Channels;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Function;

/** The connections of one walk through the store, for one thread. */
final class Owners implements AutoCloseable {
  /** Far more than a batch takes, with its wait for a turn. */
  private static final Duration LIMIT = Duration.ofSeconds(60);

  private final ControlClient control;
  private final Map<Worker, ControlClient.Line> lines = new HashMap<>();

  Owners(ControlClient control) {
    this.control = control;
  }

  /** Blocks. A failure is a {@link io.grpc.StatusRuntimeException}. */
  <T> T call(Worker owner, Function<PageHandoffFutureStub, Future<T>> call) {
    ControlClient.Line line = lines.computeIfAbsent(owner, control::connect);
    return Channels.await(call.apply(PageHandoffGrpc.newFutureStub(line.channel())), LIMIT);
  }

  @Override
  public void close() {
    lines.values().forEach(ControlClient.Line::close);
  }
}
