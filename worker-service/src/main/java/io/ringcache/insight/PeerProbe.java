package io.ringcache.insight;

import io.netty.channel.EventLoop;
import io.ringcache.membership.Worker;
import io.ringcache.membership.WorkerCaller;
import io.ringcache.object.ReadException;
import io.ringcache.peer.PeerDocument;
import io.ringcache.peer.PeerProtocol;
import io.ringcache.peer.Peers;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Tries both ports of another worker, as reads and handoff would. */
public record PeerProbe(Peers peers, Supplier<EventLoop> loops, WorkerCaller control) {
  private static final PeerDocument.Request PING =
      new PeerDocument.Request(PeerProtocol.PING_PATH, Duration.ofSeconds(3), false);

  /** Blocks. Why the worker cannot be reached, if it cannot. */
  Optional<String> failure(Worker worker) {
    try {
      int status =
          PeerDocument.get(peers, worker.host(), worker.dataPort(), PING, loops.get())
              .join()
              .status();
      if (status != 200) {
        return Optional.of("its data port answers with status " + status);
      }
    } catch (CompletionException e) {
      return Optional.of("on its data port: " + ReadException.from(e).getMessage());
    }
    return control.call(worker, null).isFrom(worker.id())
        ? Optional.empty()
        : Optional.of("it does not answer on its web port");
  }
}
