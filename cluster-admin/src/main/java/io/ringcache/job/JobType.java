package io.ringcache.job;

import java.util.Locale;

/** What a job does to its path. */
public enum JobType {
  LOAD,
  FREE;

  /** As in the command: {@code job load}. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
