package io.ringcache.cli;

import io.ringcache.admin.Table;
import io.ringcache.etcd.EtcdException;
import io.ringcache.job.Job;
import io.ringcache.job.JobException;
import io.ringcache.job.JobReport;
import io.ringcache.job.JobState;
import io.ringcache.job.JobType;
import io.ringcache.job.Jobs;
import io.ringcache.job.v1.JobRecord;
import io.ringcache.job.v1.LoadOptions;
import java.time.Duration;
import java.util.stream.Stream;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What {@code job load} and {@code job free} share: submitting, watching and stopping. */
final class JobAction {
  private static final Duration POLL = Duration.ofMillis(100);

  /** Jobs outlast an outage of etcd, so a wait rides out a short one too. */
  private static final Duration OUTAGE_LIMIT = Duration.ofMinutes(2);

  @SuppressWarnings("NullAway.Init") // picocli sets it
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = "--path",
      required = true,
      paramLabel = "PATH",
      description = "A file or a folder: /NAME/key, or its UFS URI.")
  String path = "";

  @Option(names = "--submit", description = "Start the job, or join it if it is under way.")
  boolean submit;

  @Option(names = "--progress", description = "Show how the path's latest job is doing.")
  boolean progress;

  @Option(names = "--stop", description = "Stop the job. What it has done stays done.")
  boolean stop;

  @Option(
      names = "--wait",
      description = "Wait for the job's end, and exit 0 only if it succeeded.")
  boolean await;

  @Option(names = "--verbose", description = "Name the files that failed, and why.")
  boolean verbose;

  @Mixin ReportFormat format = new ReportFormat();

  int run(JobType type, LoadOptions options) throws InterruptedException {
    if (Stream.of(submit, progress, stop).filter(given -> given).count() != 1) {
      throw new ParameterException(
          command.commandLine(), "Give one of --submit, --progress and --stop.");
    }
    try (Jobs jobs = Jobs.connect(Surroundings.clusterSettings())) {
      Job job = submit ? submit(jobs, type, options) : jobs.find(type, path);
      if (stop) {
        job = stop(jobs, job);
      }
      if (!job.state().isFinished() && !jobs.hasCoordinator()) {
        CommandLines.warn(
            "No coordinator is running, so the job waits. Run: ringcache process start coordinator");
      }
      if (await) {
        job = awaitEnd(jobs, job);
      }
      if (progress || await || format.format == ReportFormat.Format.JSON) {
        format.print(new JobReport(job, path, verbose));
      }
      if (await && !stop && job.state() != JobState.SUCCEEDED) {
        throw new JobException(
            job.state() == JobState.STOPPED ? "The job was stopped." : job.record().getMessage());
      }
      return ExitCode.OK;
    }
  }

  private Job submit(Jobs jobs, JobType type, LoadOptions options) {
    Jobs.Submission submission = jobs.submit(type, path, options);
    Job job = submission.job();
    say(
        job,
        submission.joined()
            ? "is already under way, and keeps its options"
            : "is successfully submitted");
    return job;
  }

  private Job stop(Jobs jobs, Job job) {
    Job after = jobs.stop(job);
    say(after, after.state() == JobState.STOPPED ? "is successfully stopped" : "has already ended");
    return after;
  }

  private void say(Job job, String what) {
    if (format.format == ReportFormat.Format.TEXT) {
      String type = job.type() == JobType.LOAD ? "Load" : "Free";
      System.out.printf("%s '%s' %s. JobId: %s%n", type, Table.printable(path), what, job.id());
    }
  }

  private Job awaitEnd(Jobs jobs, Job first) throws InterruptedException {
    Job job = first;
    long answeredNanos = System.nanoTime();
    try (ProgressBar bar = new ProgressBar(job.type() == JobType.LOAD ? "Loading" : "Freeing")) {
      while (!job.state().isFinished()) {
        JobRecord record = job.record();
        bar.update(
            new JobReport(job, path, false).processedBytes(),
            record.hasTotalBytes() ? record.getTotalBytes() : ProgressBar.UNKNOWN_TOTAL);
        Thread.sleep(POLL);
        try {
          job =
              jobs.get(job.id())
                  .orElseThrow(
                      () -> new JobException("The job is no longer in etcd. Submit it again."));
          answeredNanos = System.nanoTime();
        } catch (EtcdException e) {
          if (System.nanoTime() - answeredNanos > OUTAGE_LIMIT.toNanos()) {
            throw e;
          }
        }
      }
    }
    return job;
  }
}
