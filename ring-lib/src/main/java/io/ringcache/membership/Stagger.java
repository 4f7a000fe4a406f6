package io.ringcache.membership;

import java.time.Duration;
import java.util.random.RandomGenerator;

/**
 * When a worker may rewrite its record. After a change of the ring every worker does, and etcd
 * sends each write to all of them. So in a large cluster each waits for a random time that grows
 * with the cluster: the writes come at a steady rate, and a burst of changes costs each worker one.
 *
 * <p>Time is passed in, from a monotonic clock. For one thread.
 */
final class Stagger {
  static final int MAX_PROMPT_WORKERS = 32;

  // At a thousand workers, 5 to 25 seconds: leases that were lost together end within five.
  private static final Duration LEAST_PER_WORKER = Duration.ofMillis(5);
  private static final Duration MOST_PER_WORKER = Duration.ofMillis(25);

  private final RandomGenerator random;
  private boolean waiting;
  private long dueNanos;

  Stagger(RandomGenerator random) {
    this.random = random;
  }

  /** Whether a write may go now. The first call starts the wait. */
  boolean isDue(int workers, long nowNanos) {
    if (!waiting) {
      waiting = true;
      dueNanos =
          nowNanos
              + workers * random.nextLong(LEAST_PER_WORKER.toNanos(), MOST_PER_WORKER.toNanos());
    }
    return workers <= MAX_PROMPT_WORKERS || nowNanos - dueNanos >= 0;
  }

  /** Nothing is left to write. */
  void reset() {
    waiting = false;
  }
}
