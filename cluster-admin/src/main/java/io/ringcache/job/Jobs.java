package io.ringcache.job;

import io.ringcache.config.Settings;
import io.ringcache.config.Values;
import io.ringcache.job.v1.JobRecord;
import io.ringcache.job.v1.LoadOptions;
import io.ringcache.membership.ClusterStore;
import io.ringcache.membership.JobRecords;
import io.ringcache.mount.MountTable;
import io.ringcache.mount.MountedKey;
import io.ringcache.object.ReadException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Submits, finds and stops a cluster's jobs. It works on etcd alone, so it needs no particular
 * coordinator. Whatever it throws has a message for the user. Safe for any thread.
 */
public final class Jobs implements AutoCloseable {
  private static final int MAX_UNFINISHED = 1000;
  private static final int MAX_PATH_CHARS = 2048;
  private static final long MIN_BANDWIDTH = 1024;
  private static final int MAX_CONFLICTS = 100;

  /**
   * The job that a submission led to.
   *
   * @param joined the job was already there, and keeps its own options
   */
  public record Submission(Job job, boolean joined) {}

  private final ClusterStore store;
  private final JobRecords records;

  private Jobs(ClusterStore store) {
    this.store = store;
    records = store.jobs();
  }

  public static Jobs connect(Settings settings) {
    return new Jobs(ClusterStore.open(settings));
  }

  /** Reads a limit such as {@code 100MB} or {@code 100MB/s}. */
  public static long bandwidth(String text) {
    try {
      long bytes = Values.size(text.endsWith("/s") ? text.substring(0, text.length() - 2) : text);
      if (bytes < MIN_BANDWIDTH) {
        throw new IllegalArgumentException("it is less than 1KB");
      }
      return bytes;
    } catch (IllegalArgumentException e) {
      throw new JobException(
          "Bad bandwidth %s. Give the bytes a second for each worker, 1KB or more, such as 100MB."
              .formatted(Values.quote(text)),
          e);
    }
  }

  /** Starts a job, unless one of this type is waiting or running for the path. */
  public Submission submit(JobType type, String path, LoadOptions options) {
    FileFilter.of(options.getFileFilter());
    JobRecord record =
        resolve(path, found -> newRecord(type, found.orElseThrow(() -> outside(path)), options));
    Job job = Job.of(record, 0);
    for (int conflicts = 0; conflicts < MAX_CONFLICTS; conflicts++) {
      Optional<JobRecords.Stored> stored = records.get(job.id());
      Optional<Job> earlier = stored.flatMap(Job::of);
      // A write whose answer was lost may have got through.
      boolean ours =
          earlier.filter(e -> e.record().getRunId().equals(record.getRunId())).isPresent();
      if (earlier.isPresent() && (ours || !earlier.get().state().isFinished())) {
        requireCovers(earlier.get(), options);
        return new Submission(earlier.get(), !ours);
      }
      if (all().stream().filter(other -> !other.state().isFinished()).count() >= MAX_UNFINISHED) {
        throw new JobException(
            "%d jobs are waiting or running already. Wait for some, or submit their common folder."
                .formatted(MAX_UNFINISHED));
      }
      long revision = stored.map(JobRecords.Stored::revision).orElse(0L);
      if (records.put(job.id(), revision, record.toByteArray())) {
        return new Submission(job, false);
      }
    }
    throw keepsChanging();
  }

  /** Or SUCCEEDED would promise the one who joins more than the job does. */
  private static void requireCovers(Job running, LoadOptions wanted) {
    LoadOptions its = running.record().getOptions();
    if ((its.getMetadataOnly() && !wanted.getMetadataOnly())
        || (!its.getFileFilter().isEmpty()
            && !its.getFileFilter().equals(wanted.getFileFilter()))) {
      throw new JobException(
          "A load of only the metadata, or with another filter, is under way for %s. Wait for it, or end it with --stop."
              .formatted(Values.quote(running.path())));
    }
  }

  private static JobRecord newRecord(JobType type, MountedKey target, LoadOptions options) {
    String key = withoutSlash(target.key());
    if (type == JobType.LOAD) {
      requireFiles(target, key);
    }
    return JobRecord.newBuilder()
        .setType(type.name())
        .setState(JobState.WAITING.name())
        .setRunId(UUID.randomUUID().toString())
        .setMount(target.mount().name())
        .setRoot(target.mount().location(""))
        .setKey(key)
        .setOptions(options)
        .setSubmittedAt(System.currentTimeMillis())
        .build();
  }

  private static void requireFiles(MountedKey target, String key) {
    try {
      if (new PathListing(target.mount().ufs(), key).isEmpty()) {
        throw matchesNothing(Job.pathOf(target.mount().name(), key));
      }
    } catch (ReadException e) {
      // This host may lack the folder or the credentials. Then the coordinator has the last word.
      if (e.reason() == ReadException.Reason.INVALID) {
        throw new JobException("Bad path: " + e.getMessage() + ".", e);
      }
    }
  }

  public static JobException matchesNothing(String path) {
    return new JobException(
        "%s matches no file. To see what is there, run `ringcache fs ls` on its folder."
            .formatted(Values.quote(path)));
  }

  private static JobException outside(String path) {
    return new JobException(
        "%s is outside every mount. To see the mounts, run: ringcache mount list"
            .formatted(Values.quote(path)));
  }

  /** The latest job of this type for a cache path or a UFS URI. */
  public Job find(JobType type, String path) {
    // The job may have outlived its mount.
    String inCache =
        resolve(
            path,
            found ->
                found
                    .map(it -> Job.pathOf(it.mount().name(), withoutSlash(it.key())))
                    .orElse(withoutSlash(path)));
    return get(Job.idOf(type, inCache))
        .orElseThrow(
            () ->
                new JobException(
                    "There is no %s job for %s. To see the jobs, run: ringcache job list"
                        .formatted(type.word(), Values.quote(path))));
  }

  public Optional<Job> get(String id) {
    return records.get(id).flatMap(Job::of);
  }

  /** Oldest first. A null matches any. */
  public JobsReport list(@Nullable JobType type, @Nullable JobState state) {
    return new JobsReport(
        all().stream()
            .filter(job -> type == null || job.type() == type)
            .filter(job -> state == null || job.state() == state)
            .sorted(Comparator.comparingLong(job -> job.record().getSubmittedAt()))
            .toList());
  }

  /** Returns the job as it is afterwards. One that has finished is left as it is. */
  public Job stop(Job job) {
    Job current = job;
    for (int conflicts = 0; conflicts < MAX_CONFLICTS; conflicts++) {
      if (current.state().isFinished()) {
        return current;
      }
      JobRecord stopped =
          Job.move(current.record().toBuilder(), JobState.STOPPED).clearMessage().build();
      if (records.put(job.id(), current.revision(), stopped.toByteArray())) {
        return Job.of(stopped, 0);
      }
      current = get(job.id()).orElseThrow(Jobs::keepsChanging);
    }
    throw keepsChanging();
  }

  /** Without one, jobs wait. */
  public boolean hasCoordinator() {
    return store.hasLeader();
  }

  private List<Job> all() {
    return records.list().stream().flatMap(stored -> Job.of(stored).stream()).toList();
  }

  private <T> T resolve(String path, Function<Optional<MountedKey>, T> use) {
    if (path.length() > MAX_PATH_CHARS) {
      throw new JobException("A job's path can have at most " + MAX_PATH_CHARS + " characters.");
    }
    try (MountTable mounts = new MountTable(store.secret())) {
      mounts.update(store.mounts());
      return use.apply(mounts.resolve(path));
    } catch (IllegalArgumentException e) {
      throw new JobException("Bad path: " + e.getMessage() + ".", e);
    }
  }

  private static String withoutSlash(String path) {
    return path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
  }

  private static JobException keepsChanging() {
    return new JobException("The job keeps changing under this command. Try again.");
  }

  @Override
  public void close() {
    store.close();
  }
}
