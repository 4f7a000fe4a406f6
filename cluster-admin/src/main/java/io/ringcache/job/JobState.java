package io.ringcache.job;

import java.util.Set;

/** Where a job is in its life. */
public enum JobState {
  WAITING,
  RUNNING,
  SUCCEEDED,
  FAILED,
  STOPPED;

  Set<JobState> next() {
    return switch (this) {
      case WAITING -> Set.of(RUNNING, FAILED, STOPPED);
      case RUNNING -> Set.of(SUCCEEDED, FAILED, STOPPED);
      case SUCCEEDED, FAILED, STOPPED -> Set.of();
    };
  }

  public boolean isFinished() {
    return next().isEmpty();
  }
}
