package io.ringcache.scheduler;

import io.ringcache.config.Values;
import io.ringcache.control.v1.Pass;
import io.ringcache.control.v1.PassState;
import io.ringcache.job.JobException;
import io.ringcache.job.Jobs;
import io.ringcache.job.v1.Checkpoint;
import io.ringcache.job.v1.JobRecord;
import io.ringcache.job.v1.LoadOptions;
import io.ringcache.membership.ClusterView;
import java.time.Duration;

/**
 * Makes passes over a load's files until one is undisturbed: the ring stayed the same, and each
 * worker ran throughout and still has every page of the pass. Only then is the data known to be
 * there.
 */
record LoadJob(JobRun run) implements JobRun.Work {
  private static final int MAX_DISTURBED_PASSES = 3;
  private static final Duration CALL_LIMIT = Duration.ofSeconds(30);

  /** Jobs and mounts come by different watches, so a new mount may be a little behind. */
  private static final Duration MOUNT_WAIT = Duration.ofSeconds(3);

  @Override
  public void run(Roster roster) throws InterruptedException {
    long startNanos = System.nanoTime();
    while (run.findMount() == null && System.nanoTime() - startNanos < MOUNT_WAIT.toNanos()) {
      run.pause();
    }
    try (Census census = new Census(run)) {
      if (run.record.getCheckpoint().getPass() == 0) {
        begin(roster, 1);
      }
      while (true) {
        new LoadPass(run, roster, describe(run.record.getCheckpoint().getPass()))
            .run(census::advance);
        Checkpoint pass = end(roster);
        if (isLast(pass)) {
          return;
        }
        begin(roster, pass.getPass() + 1);
      }
    }
  }

  private Pass describe(int number) {
    JobRecord job = run.job.record();
    LoadOptions options = job.getOptions();
    return Pass.newBuilder()
        .setRunId(job.getRunId())
        .setNumber(number)
        .setMount(job.getMount())
        .setRoot(job.getRoot())
        .setKey(job.getKey())
        .setCheckCached(number == 1 && !options.getSkipIfExists())
        .setMetadataOnly(options.getMetadataOnly())
        .setBandwidth(options.getBandwidth())
        .build();
  }

  /** A worker that has just died is waited out here, so that its leaving disturbs no pass. */
  private void begin(Roster roster, int number) throws InterruptedException {
    run.listing();
    Pass.Builder pass = describe(number).toBuilder();
    Roster.Replies<PassState> replies =
        roster.askAll(
            () -> view().workers(),
            CALL_LIMIT,
            (stub, worker) -> stub.beginPass(pass.setWorkerId(worker.id().toString()).build()));
    if (run.record.getCheckpoint().getDisturbance().isEmpty()) {
      run.record.clearMessage();
    } else {
      run.record.setDisturbedPasses(run.record.getDisturbedPasses() + 1);
      run.record.setMessage(
          "Checking again, because " + run.record.getCheckpoint().getDisturbance() + ".");
      run.log("makes another pass, because " + run.record.getCheckpoint().getDisturbance());
    }
    run.record.setCheckpoint(
        Checkpoint.newBuilder()
            .setPass(number)
            .setRing(LoadPass.ringOf(view()))
            .setWorkers(replies.byWorker().size()));
    run.save();
  }

  private Checkpoint end(Roster roster) throws InterruptedException {
    Checkpoint.Builder checkpoint = run.record.getCheckpointBuilder();
    Pass.Builder pass = describe(checkpoint.getPass()).toBuilder();
    Roster.Replies<PassState> replies =
        roster.askAll(
            () -> view().workers(),
            CALL_LIMIT,
            (stub, worker) -> stub.endPass(pass.setWorkerId(worker.id().toString()).build()));
    if (LoadPass.ringOf(view()) != checkpoint.getRing()) {
      LoadPass.disturb(checkpoint, "the ring changed");
    }
    replies
        .byWorker()
        .forEach(
            (worker, state) -> {
              if (!state.getSeenWhole()) {
                LoadPass.disturb(checkpoint, Link.name(worker) + " restarted");
              } else if (state.getLostPages() > 0) {
                LoadPass.disturb(
                    checkpoint,
                    "%s evicted or dropped %d of its pages"
                        .formatted(Link.name(worker), state.getLostPages()));
              }
            });
    if (replies.byWorker().size() != checkpoint.getWorkers()) {
      LoadPass.disturb(checkpoint, "a worker went away");
    }
    run.record.setTotalFiles(checkpoint.getFiles()).setTotalBytes(checkpoint.getBytes());
    return checkpoint.build();
  }

  /** True if the job has succeeded. Throws if it has failed. */
  private boolean isLast(Checkpoint pass) {
    LoadOptions options = run.record.getOptions();
    int disturbedBefore = run.record.getDisturbedPasses();
    if (!pass.getDisturbance().isEmpty()) {
      run.context.metrics().disturbedPasses.increment();
      if (disturbedBefore + 1 < MAX_DISTURBED_PASSES) {
        return false;
      }
      throw new JobException(
          "%d passes were disturbed, the last because %s. Submit the job again when the ring is steady and has room for it."
              .formatted(MAX_DISTURBED_PASSES, pass.getDisturbance()));
    }
    if (pass.getFiles() == 0) {
      throw options.getFileFilter().isEmpty()
          ? Jobs.matchesNothing(run.job.path())
          : new JobException(
              "The pattern %s matches no file under %s. It must match a whole name or a whole path, as '.*\\.csv' does."
                  .formatted(Values.quote(options.getFileFilter()), run.job.path()));
    }
    if (options.getVerify() && pass.getPass() - disturbedBefore == 1) {
      return false;
    }
    if (pass.getFailedFiles() > 0) {
      throw new JobException(
          "%d of %d files could not be loaded. To see which and why, use --progress --verbose."
              .formatted(pass.getFailedFiles(), pass.getFiles()));
    }
    return true;
  }

  private ClusterView view() {
    return run.context.cluster().get().view();
  }
}
