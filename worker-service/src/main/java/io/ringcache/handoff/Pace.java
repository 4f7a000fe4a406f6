package io.ringcache.handoff;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Keeps handoff behind reads. After each piece of work it rests, for longer the busier the worker
 * is with reads, and not at all when it is idle. Safe for any thread.
 */
final class Pace {
  /** On a busy worker, handoff works a tenth of the time. */
  private static final int LONGEST_REST_PER_WORK = 9;

  /** A few percent of one core, so that a trickle of reads does not hold a drain back. */
  private static final double BUSY_READS_PER_SECOND = 2000;

  /** One stall of a disk or a peer must not stop the handoff for nine times as long. */
  private static final long MAX_REST_NANOS = Duration.ofSeconds(5).toNanos();

  private final LongSupplier reads;
  private final LongSupplier nanoTime;
  private long readsAtLastLook;
  private long lastLookNanos;
  private long restUntilNanos;

  /** {@code reads} is a count that rises as reads are served. */
  Pace(LongSupplier reads, LongSupplier nanoTime) {
    this.reads = reads;
    this.nanoTime = nanoTime;
    lastLookNanos = nanoTime.getAsLong();
    restUntilNanos = lastLookNanos;
  }

  synchronized void worked(long workNanos) {
    long now = nanoTime.getAsLong();
    long count = reads.getAsLong();
    double perSecond = (count - readsAtLastLook) * 1e9 / Math.max(1, now - lastLookNanos);
    readsAtLastLook = count;
    lastLookNanos = now;
    double rest =
        workNanos * (LONGEST_REST_PER_WORK * Math.min(1, perSecond / BUSY_READS_PER_SECOND));
    restUntilNanos = now + Math.min(restNanos() + (long) rest, MAX_REST_NANOS);
  }

  /** How long to wait before the next piece of work. */
  synchronized long restNanos() {
    return Math.max(0, restUntilNanos - nanoTime.getAsLong());
  }
}
