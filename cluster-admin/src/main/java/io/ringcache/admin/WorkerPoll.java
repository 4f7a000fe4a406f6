package io.ringcache.admin;

import io.grpc.Channel;
import io.ringcache.control.ControlClient;
import io.ringcache.control.handoff.v1.PageHandoffGrpc;
import io.ringcache.control.handoff.v1.ReportRequest;
import io.ringcache.control.handoff.v1.WorkerProgress;
import io.ringcache.membership.Worker;
import io.ringcache.trust.Channels;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;

/** Asks all running workers one question, many at a time. Those that do not answer are left out. */
public final class WorkerPoll {
  private static final int PARALLEL_CALLS = 64;
  static final Duration REPORT_LIMIT = Duration.ofSeconds(4);

  private final ControlClient control;

  WorkerPoll(ControlClient control) {
    this.control = control;
  }

  Map<UUID, WorkerProgress> progress(List<Worker> workers) throws InterruptedException {
    Map<UUID, WorkerProgress> answers =
        ask(
            workers,
            (worker, channel) ->
                PageHandoffGrpc.newFutureStub(channel).report(ReportRequest.getDefaultInstance()),
            REPORT_LIMIT);
    // Another worker may have come to listen at a dead one's address.
    answers.entrySet().removeIf(a -> !a.getValue().getWorkerId().equals(a.getKey().toString()));
    return answers;
  }

  public <T> Map<UUID, T> ask(
      List<Worker> workers, BiFunction<Worker, Channel, Future<T>> call, Duration limit)
      throws InterruptedException {
    Map<UUID, T> answers = new ConcurrentHashMap<>();
    List<Callable<Object>> calls =
        workers.stream()
            .filter(Worker::isRunning)
            .map(
                w ->
                    Executors.callable(
                        () -> {
                          answers.put(w.id(), askOne(w, call, limit));
                        }))
            .toList();
    try (ExecutorService pool = Executors.newFixedThreadPool(PARALLEL_CALLS)) {
      pool.invokeAll(calls, limit.toMillis(), TimeUnit.MILLISECONDS);
    }
    return answers;
  }

  private <T> T askOne(Worker worker, BiFunction<Worker, Channel, Future<T>> call, Duration limit) {
    try (ControlClient.Line line = control.connect(worker)) {
      return Channels.await(call.apply(worker, line.channel()), limit);
    }
  }
}
