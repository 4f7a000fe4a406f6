package io.ringcache.faults;

import java.time.Duration;

/** The times during which something was made to misbehave, on {@link System#nanoTime}. */
final class Spells {
  private volatile int open;
  private volatile long lastEndNanos = System.nanoTime() - Duration.ofDays(1).toNanos();

  synchronized void begin() {
    open++;
  }

  synchronized void end() {
    lastEndNanos = System.nanoTime();
    open--;
  }

  /** Whether there has been one at any time from then until now. */
  boolean anySince(long nanos) {
    return open > 0 || lastEndNanos - nanos >= 0;
  }
}
