package io.ringcache.membership;

import java.time.Duration;

/**
 * When a process must not trust that a missing key means a missing worker: while it lacks etcd or
 * its own lease, and for one timeout after it has both again. Time is passed in, from a monotonic
 * clock. Safe for any thread.
 */
final class Grace {
  private final long timeoutNanos;
  private boolean troubled;
  private boolean leased;
  private long leaseEndNanos;
  private boolean recovering;
  private long recoveryEndNanos;

  Grace(Duration timeout) {
    timeoutNanos = timeout.toNanos();
  }

  synchronized void trouble() {
    troubled = true;
  }

  /** This process holds its key, under a lease whose last renewal was sent at the given time. */
  synchronized void held(long renewedNanos, long nowNanos) {
    if (troubled || hasLapsed(nowNanos)) {
      recovering = true;
      recoveryEndNanos = nowNanos + timeoutNanos;
    }
    troubled = false;
    leased = true;
    leaseEndNanos = renewedNanos + timeoutNanos;
  }

  synchronized boolean isActive(long nowNanos) {
    return troubled || hasLapsed(nowNanos) || (recovering && nowNanos - recoveryEndNanos < 0);
  }

  // Covers a pause of the whole machine, after which expiries can arrive before any call fails.
  private boolean hasLapsed(long nowNanos) {
    return leased && nowNanos - leaseEndNanos >= 0;
  }
}
