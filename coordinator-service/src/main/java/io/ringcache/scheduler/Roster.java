package io.ringcache.scheduler;

import com.google.common.util.concurrent.ListenableFuture;
import io.ringcache.control.v1.WorkerJobsGrpc.WorkerJobsFutureStub;
import io.ringcache.membership.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** A run's links to the workers. For the run's thread. */
final class Roster implements AutoCloseable {
  /** The replies by worker, and the links that were given up on. */
  record Replies<T>(Map<Worker, T> byWorker, List<Link> silent) {}

  private final JobRun run;
  private final Map<UUID, Link> links = new HashMap<>();

  Roster(JobRun run) {
    this.run = run;
  }

  Link linkTo(Worker worker) {
    return links.computeIfAbsent(worker.id(), id -> new Link(run, worker));
  }

  /** Calls each worker until it has replied, has left the list, or has been given up on. */
  <T> Replies<T> askAll(
      Supplier<List<Worker>> workers,
      Duration limit,
      BiFunction<WorkerJobsFutureStub, Worker, ListenableFuture<T>> method)
      throws InterruptedException {
    Map<UUID, ListenableFuture<T>> calls = new HashMap<>();
    Map<UUID, T> replies = new HashMap<>();
    for (run.keepAlive(); ; run.pause()) {
      List<Worker> current = workers.get();
      Replies<T> round = new Replies<>(new HashMap<>(), new ArrayList<>());
      for (Worker worker : current) {
        Link link = linkTo(worker);
        ListenableFuture<T> call = calls.get(worker.id());
        if (call != null && call.isDone()) {
          calls.keySet().remove(worker.id());
          link.replyTo(call).ifPresent(reply -> replies.put(worker.id(), reply));
        }
        T reply = replies.get(worker.id());
        Link.State state = link.update(worker);
        if (reply != null) {
          round.byWorker().put(worker, reply);
        } else if (state == Link.State.GIVEN_UP) {
          round.silent().add(link);
        } else if (state == Link.State.READY && !calls.containsKey(worker.id())) {
          var unused = calls.put(worker.id(), link.call(limit, stub -> method.apply(stub, worker)));
        }
      }
      if (round.byWorker().size() + round.silent().size() == current.size()) {
        return round;
      }
    }
  }

  @Override
  public void close() {
    links.values().forEach(Link::close);
  }
}
