package io.ringcache.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.protobuf.InvalidProtocolBufferException;
import io.ringcache.job.v1.JobRecord;
import io.ringcache.membership.JobRecords;
import java.util.Optional;

/**
 * A job as it was read from etcd.
 *
 * @param revision what a change of it must be conditional on
 */
public record Job(String id, JobType type, JobState state, JobRecord record, long revision) {
  /** Empty if this release cannot read it. */
  public static Optional<Job> of(JobRecords.Stored stored) {
    if (stored.content().isEmpty()) {
      return Optional.empty();
    }
    try {
      return Optional.of(of(JobRecord.parseFrom(stored.content().get()), stored.revision()));
    } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  static Job of(JobRecord record, long revision) {
    JobType type = JobType.valueOf(record.getType());
    String id = idOf(type, pathOf(record.getMount(), record.getKey()));
    return new Job(id, type, JobState.valueOf(record.getState()), record, revision);
  }

  /** A path has one job of each type, so two submissions of it meet at one key in etcd. */
  static String idOf(JobType type, String path) {
    return type.word() + "-" + Hashing.sha256().hashString(path, UTF_8).toString().substring(0, 20);
  }

  static String pathOf(String mount, String key) {
    return "/" + mount + (key.isEmpty() ? "" : "/" + key);
  }

  /** The path in the cache. */
  public String path() {
    return pathOf(record.getMount(), record.getKey());
  }

  /** Changes a record's state, if the move is legal, and notes the time. */
  public static JobRecord.Builder move(JobRecord.Builder record, JobState next) {
    if (!JobState.valueOf(record.getState()).next().contains(next)) {
      throw new IllegalStateException("a " + record.getState() + " job cannot become " + next);
    }
    long now = System.currentTimeMillis();
    record.setState(next.name());
    return next.isFinished() ? record.setEndedAt(now) : record.setStartedAt(now);
  }
}
