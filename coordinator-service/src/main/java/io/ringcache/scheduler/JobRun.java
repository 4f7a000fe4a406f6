package io.ringcache.scheduler;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.ringcache.admin.Table;
import io.ringcache.control.JobChannel;
import io.ringcache.etcd.EtcdException;
import io.ringcache.job.Job;
import io.ringcache.job.JobException;
import io.ringcache.job.JobState;
import io.ringcache.job.PathListing;
import io.ringcache.job.v1.JobRecord;
import io.ringcache.membership.ClusterState;
import io.ringcache.membership.JobRecords;
import io.ringcache.membership.Worker;
import io.ringcache.mount.Mount;
import io.ringcache.mount.MountTable;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One leader's turn at one job, on one thread: its record, and its right to go on.
 *
 * <p>That right is a transaction that etcd has accepted in the last half second, conditional on the
 * leader key and on the job's revision. The work checks it before each round of calls to workers,
 * so a leader that wakes from a pause sends and writes nothing.
 */
final class JobRun {
  private static final Logger LOG = LoggerFactory.getLogger(JobRun.class);
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(500);
  private static final Duration LONGEST_SAVE_INTERVAL = Duration.ofSeconds(5);
  private static final Duration ROUND = Duration.ofMillis(100);

  /**
   * What all runs share.
   *
   * @param patience how long a worker in the ring may be out of reach before it is given up on
   */
  record Context(
      JobRecords records,
      Supplier<ClusterState> cluster,
      MountTable mounts,
      Function<Worker, JobChannel> connect,
      Duration patience,
      JobMetrics metrics) {}

  /** What a job of one type does. It returns on success, and throws a {@link JobException}. */
  interface Work {
    void run(Roster roster) throws InterruptedException;
  }

  /** The job was stopped, or this coordinator no longer leads. */
  private static final class Superseded extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  final Context context;

  /** The job as it was when this run began. */
  final Job job;

  /** The work changes this, and it is saved from time to time. */
  final JobRecord.Builder record;

  private final Semaphore events = new Semaphore(0);
  private final long startNanos = System.nanoTime();
  private JobRecord saved;
  private long revision;
  private long checkedNanos;
  private long savedNanos;

  JobRun(Context context, Job job) {
    this.context = context;
    this.job = job;
    record = job.record().toBuilder();
    saved = job.record();
    revision = job.revision();
  }

  void execute(Work work) {
    try {
      if (job.state() == JobState.WAITING) {
        Job.move(record, JobState.RUNNING);
      }
      save();
      log(job.state() == JobState.WAITING ? "has started" : "goes on from its checkpoint");
      JobState end = outcomeOf(work);
      Job.move(record, end);
      save();
      context.metrics().finished(job.type(), end).increment();
      log(end == JobState.SUCCEEDED ? "has succeeded" : "has failed: " + record.getMessage());
    } catch (Superseded | EtcdException | InterruptedException e) {
      LOG.debug("Leaving job {} as it is in etcd: {}", job.id(), e.toString());
    }
  }

  private JobState outcomeOf(Work work) throws InterruptedException {
    try (Roster roster = new Roster(this)) {
      work.run(roster);
      record.clearMessage();
      return JobState.SUCCEEDED;
    } catch (Superseded | EtcdException e) {
      throw e;
    } catch (JobException e) {
      record.setMessage(String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      LOG.error("Job {} failed unexpectedly", job.id(), e);
      record.setMessage("Unexpected failure: " + e + ". The coordinator's log has the details.");
    }
    return JobState.FAILED;
  }

  void log(String what) {
    LOG.info(
        "The {} of {} {}", job.type().word(), Table.printable(job.path()), Table.printable(what));
  }

  /** Ends the run unless it may go on. Saves less often as it ages, to spare etcd's history. */
  void keepAlive() {
    long now = System.nanoTime();
    if (now - checkedNanos < CHECK_INTERVAL.toNanos()) {
      return;
    }
    if (now - savedNanos >= Math.min((now - startNanos) / 60, LONGEST_SAVE_INTERVAL.toNanos())) {
      save();
    } else {
      check();
    }
  }

  /** Writes the record now, if it has changed. */
  void save() {
    JobRecord current = record.build();
    if (current.equals(saved)) {
      check();
      return;
    }
    long now = System.nanoTime();
    if (!context.records().put(job.id(), revision, current.toByteArray())) {
      throw new Superseded();
    }
    saved = current;
    savedNanos = now;
    checkedNanos = now;
    if (!JobState.valueOf(current.getState()).isFinished()) {
      revision =
          context
              .records()
              .get(job.id())
              .flatMap(Job::of)
              .filter(stored -> stored.record().equals(current))
              .orElseThrow(Superseded::new)
              .revision();
    }
  }

  private void check() {
    long now = System.nanoTime();
    if (!context.records().mayWrite(job.id(), revision)) {
      throw new Superseded();
    }
    checkedNanos = now;
  }

  /** Waits for a {@link #wake}, or a moment, and then checks that the run may go on. */
  void pause() throws InterruptedException {
    if (events.tryAcquire(ROUND.toNanos(), NANOSECONDS)) {
      events.drainPermits();
    }
    keepAlive();
  }

  /** For any thread. */
  void wake() {
    events.release();
  }

  /** The job's mount, unless it has been removed or points elsewhere. For any thread. */
  @Nullable Mount findMount() {
    Mount mount = context.mounts().find(job.record().getMount());
    return mount != null && mount.location("").equals(job.record().getRoot()) ? mount : null;
  }

  /** For any thread. */
  PathListing listing() {
    Mount mount = findMount();
    if (mount == null) {
      throw new JobException(
          "The mount /%s was removed, or now points elsewhere. To see the mounts, run: ringcache mount list"
              .formatted(job.record().getMount()));
    }
    return new PathListing(mount.ufs(), job.record().getKey());
  }
}
