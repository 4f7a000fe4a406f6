package io.ringcache.scheduler;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.ringcache.control.JobChannel;
import io.ringcache.control.v1.WorkerJobsGrpc.WorkerJobsFutureStub;
import io.ringcache.membership.Worker;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A run's connection to one worker, and how long that has been down. For the run's thread. */
final class Link implements AutoCloseable {
  private static final Duration RETRY_PAUSE = Duration.ofMillis(250);

  enum State {
    READY,
    /** Out of reach, but it may be back soon, or leave the ring. */
    DOWN,
    GIVEN_UP
  }

  private record Outage(long sinceNanos, long retryAtNanos, String cause) {}

  private final JobRun run;
  private Worker worker;
  private @Nullable JobChannel channel;
  private @Nullable Outage outage;
  private long updatedNanos = System.nanoTime();

  Link(JobRun run, Worker worker) {
    this.run = run;
    this.worker = worker;
  }

  /** Takes the worker as the cluster now has it. Calls to one that has gone or moved are cut. */
  State update(Worker current) {
    if (!current.webAddress().equals(worker.webAddress())) {
      close();
    }
    worker = current;
    // One that has been out of the ring for long starts afresh.
    if (System.nanoTime() - updatedNanos > run.context.patience().toNanos()) {
      outage = null;
    }
    updatedNanos = System.nanoTime();
    if (!worker.isRunning()) {
      fail("offline", Duration.ZERO);
    } else if (outage == null || System.nanoTime() - outage.retryAtNanos() >= 0) {
      return State.READY;
    }
    return isOutOfPatience() ? State.GIVEN_UP : State.DOWN;
  }

  /** The run is woken when the call ends. */
  <T> ListenableFuture<T> call(
      Duration limit, Function<WorkerJobsFutureStub, ListenableFuture<T>> method) {
    ListenableFuture<T> call;
    try {
      if (channel == null) {
        channel = run.context.connect().apply(worker);
      }
      call = method.apply(channel.within(limit));
    } catch (StatusRuntimeException e) {
      call = Futures.immediateFailedFuture(e);
    }
    call.addListener(run::wake, Runnable::run);
    return call;
  }

  /** The reply to a call that has ended, or nothing if it failed. */
  <T> Optional<T> replyTo(ListenableFuture<T> call) {
    try {
      T reply = Futures.getDone(call);
      outage = null;
      return Optional.of(reply);
    } catch (ExecutionException e) {
      Status status = Status.fromThrowable(e);
      fail(
          "out of reach ("
              + Objects.toString(status.getDescription(), status.getCode().name())
              + ")",
          isOutOfPatience() ? run.context.patience() : RETRY_PAUSE);
      return Optional.empty();
    }
  }

  private void fail(String cause, Duration pause) {
    close();
    long now = System.nanoTime();
    outage = new Outage(outage == null ? now : outage.sinceNanos(), now + pause.toNanos(), cause);
  }

  private boolean isOutOfPatience() {
    return outage != null
        && System.nanoTime() - outage.sinceNanos() > run.context.patience().toNanos();
  }

  /** As in "worker ... is offline". */
  String trouble() {
    return name(worker) + " is " + (outage == null ? "out of reach" : outage.cause());
  }

  Worker worker() {
    return worker;
  }

  static String name(Worker worker) {
    return "worker " + worker.id() + " at " + worker.dataAddress();
  }

  /** Fails the calls in flight. A later call connects again. */
  @Override
  public void close() {
    if (channel != null) {
      channel.close();
      channel = null;
    }
  }
}
