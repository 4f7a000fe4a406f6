package io.ringcache.scheduler;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.micrometer.core.instrument.MeterRegistry;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.control.CallProof;
import io.ringcache.control.JobChannel;
import io.ringcache.etcd.EtcdException;
import io.ringcache.job.Job;
import io.ringcache.job.JobState;
import io.ringcache.job.JobType;
import io.ringcache.membership.Coordination;
import io.ringcache.membership.JobRecords;
import io.ringcache.mount.MountTable;
import io.ringcache.trust.ClientTls;
import io.ringcache.trust.ClusterSecret;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the jobs in etcd and, while this coordinator leads, gives each unfinished one a thread.
 *
 * <p>It never stops a run. A run ends by itself as soon as etcd refuses it, which covers a stop, a
 * lost lead and an outage alike. Whoever leads then starts the job again from its checkpoint.
 */
public final class Scheduler implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);
  private static final Duration ROUND = Duration.ofMillis(250);
  private static final int MAX_RUNNING_OF_A_TYPE = 4;
  private static final int MAX_FINISHED = 1000;

  private final Coordination coordination;
  private final JobRun.Context context;
  private final Duration retention;
  private final Duration refreshInterval;
  private final Semaphore changes = new Semaphore(0);
  private final Thread thread;

  private record Running(JobType type, Thread thread) {}

  private final Map<String, Running> running = new HashMap<>();

  public Scheduler(
      Coordination coordination, Settings settings, ClusterSecret secret, MeterRegistry meters) {
    this.coordination = coordination;
    MountTable mounts = new MountTable(secret);
    coordination.membership().listen(state -> mounts.update(state.mounts()));
    // Long enough for a dead worker's lease to end, even just after an outage of etcd.
    Duration patience = settings.get(Keys.FAILURE_TIMEOUT).multipliedBy(2).plusSeconds(5);
    CallProof proof = new CallProof(settings, secret);
    ClientTls tls = ClientTls.of(settings);
    context =
        new JobRun.Context(
            coordination.jobsAsLeader(),
            coordination.membership()::state,
            mounts,
            worker -> new JobChannel(worker, proof, tls),
            patience,
            new JobMetrics(meters));
    retention = settings.get(Keys.JOB_RETENTION);
    refreshInterval = settings.get(Keys.REFRESH_INTERVAL);
    thread = coordination.newThread("scheduler", this::run);
  }

  public void start() {
    thread.start();
  }

  private void run() {
    try {
      while (true) {
        try {
          follow();
        } catch (EtcdException e) {
          LOG.debug("Cannot follow the jobs: {}", e.getMessage());
        }
        Thread.sleep(ROUND);
      }
    } catch (InterruptedException stopped) {
      running.values().forEach(run -> run.thread().interrupt());
    }
  }

  /** Returns now and then, because a watch can go silent. */
  private void follow() throws InterruptedException {
    long sinceNanos = System.nanoTime();
    try (JobRecords.Copy copy = context.records().follow(changes::release)) {
      while (!copy.hasEnded() && System.nanoTime() - sinceNanos < refreshInterval.toNanos()) {
        List<Job> jobs =
            copy.records().stream()
                .flatMap(stored -> Job.of(stored).stream())
                .sorted(Comparator.comparingLong(job -> job.record().getSubmittedAt()))
                .toList();
        context.metrics().show(jobs);
        if (coordination.isLeader()) {
          startRuns(jobs);
          expire(jobs);
        }
        if (changes.tryAcquire(ROUND.toNanos(), NANOSECONDS)) {
          changes.drainPermits();
        }
      }
    }
  }

  private void startRuns(List<Job> oldestFirst) {
    running.values().removeIf(run -> !run.thread().isAlive());
    boolean hasWorkers = !context.cluster().get().view().workers().isEmpty();
    boolean afterFree = false;
    for (Job job : oldestFirst) {
      if (job.state().isFinished()) {
        continue;
      }
      // A free that was asked for first must not undo the load.
      boolean mustWait =
          job.type() == JobType.LOAD
              && job.state() == JobState.WAITING
              && (afterFree || !hasWorkers);
      afterFree |= job.type() == JobType.FREE;
      long others = running.values().stream().filter(run -> run.type() == job.type()).count();
      if (!mustWait && others < MAX_RUNNING_OF_A_TYPE && !running.containsKey(job.id())) {
        JobRun run = new JobRun(context, job);
        Runnable work =
            () -> run.execute(job.type() == JobType.LOAD ? new LoadJob(run) : new FreeJob(run));
        running.put(
            job.id(),
            new Running(job.type(), Thread.ofPlatform().name(job.id()).daemon().start(work)));
      }
    }
  }

  private void expire(List<Job> jobs) {
    List<Job> finished =
        jobs.stream()
            .filter(job -> job.state().isFinished())
            .sorted(Comparator.comparingLong(job -> job.record().getEndedAt()))
            .toList();
    long oldestKept = System.currentTimeMillis() - retention.toMillis();
    for (int i = 0; i < finished.size(); i++) {
      Job job = finished.get(i);
      if (i < finished.size() - MAX_FINISHED || job.record().getEndedAt() < oldestKept) {
        context.records().delete(job.id(), job.revision());
      }
    }
  }

  /** The jobs stay as they are in etcd, for the next leader. */
  @Override
  public void close() {
    thread.interrupt();
  }
}
