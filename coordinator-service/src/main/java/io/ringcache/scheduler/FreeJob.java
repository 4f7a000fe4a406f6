package io.ringcache.scheduler;

import io.ringcache.control.v1.FreeNumber;
import io.ringcache.control.v1.FreeResult;
import io.ringcache.job.JobException;
import io.ringcache.job.Jobs;
import io.ringcache.job.v1.JobRecord;
import io.ringcache.membership.Worker;
import io.ringcache.object.ReadException;
import java.time.Duration;
import java.util.List;

/** Adds a path to the cluster's list of frees, and waits for the running workers to apply it. */
record FreeJob(JobRun run) implements JobRun.Work {
  private static final Duration CALL_LIMIT = Duration.ofMinutes(10);

  @Override
  public void run(Roster roster) throws InterruptedException {
    JobRecord.Builder record = run.record;
    boolean resumed = record.getFreeNumber() != 0;
    while (record.getFreeNumber() == 0) {
      run.context
          .records()
          .addFree(record.getRoot() + record.getKey())
          .ifPresent(record::setFreeNumber);
      run.save();
    }
    FreeNumber.Builder free = FreeNumber.newBuilder().setNumber(record.getFreeNumber());
    Roster.Replies<FreeResult> replies =
        roster.askAll(
            this::runningWorkers,
            CALL_LIMIT,
            (stub, worker) -> stub.awaitFree(free.setWorkerId(worker.id().toString()).build()));
    record.setMovedBytes(
        replies.byWorker().values().stream().mapToLong(FreeResult::getDroppedBytes).sum());
    if (!replies.silent().isEmpty()) {
      throw new JobException(
          "The free is recorded, but %s. It frees its pages as soon as it hears from etcd."
              .formatted(replies.silent().getFirst().trouble()));
    }
    // A file that is gone from the UFS may well be freed. A path that is nowhere is a slip.
    if (record.getMovedBytes() == 0 && !resumed && isAbsentFromUfs()) {
      throw Jobs.matchesNothing(run.job.path());
    }
  }

  /** The others apply the list before they serve again. */
  private List<Worker> runningWorkers() {
    return run.context.cluster().get().workers().stream().filter(Worker::isRunning).toList();
  }

  private boolean isAbsentFromUfs() {
    try {
      return run.findMount() != null && run.listing().isEmpty();
    } catch (ReadException cannotTell) {
      return false;
    }
  }
}
