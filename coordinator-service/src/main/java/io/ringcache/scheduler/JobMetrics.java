package io.ringcache.scheduler;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.ringcache.job.Job;
import io.ringcache.job.JobState;
import io.ringcache.job.JobType;
import java.util.List;

/** Every coordinator shows the jobs in etcd. The counters count what this one has run. */
final class JobMetrics {
  final Counter loadedBytes;
  final Counter files;
  final Counter failedFiles;
  final Counter disturbedPasses;
  private final MeterRegistry meters;
  private volatile List<Job> jobs = List.of();

  JobMetrics(MeterRegistry meters) {
    this.meters = meters;
    loadedBytes = counter("ringcache.job.loaded.bytes", "Bytes that loads brought into the cache");
    files = counter("ringcache.job.files", "Files that loads have processed, in each pass");
    failedFiles = counter("ringcache.job.failed.files", "Files that loads failed on, in each pass");
    disturbedPasses =
        counter("ringcache.job.disturbed.passes", "Passes of loads that did not count");
    for (JobType type : JobType.values()) {
      for (JobState state : JobState.values()) {
        Gauge.builder(
                "ringcache.jobs",
                () -> jobs.stream().filter(j -> j.type() == type && j.state() == state).count())
            .description("Jobs in etcd")
            .tags(tags(type, state))
            .register(meters);
      }
      finished(type, JobState.SUCCEEDED);
      finished(type, JobState.FAILED);
    }
  }

  void show(List<Job> current) {
    jobs = current;
  }

  Counter finished(JobType type, JobState state) {
    return Counter.builder("ringcache.jobs.finished")
        .description("Jobs that ran to their end")
        .tags(tags(type, state))
        .register(meters);
  }

  private Counter counter(String name, String description) {
    return Counter.builder(name).description(description).register(meters);
  }

  private static Tags tags(JobType type, JobState state) {
    return Tags.of("type", type.name(), "state", state.name());
  }
}
