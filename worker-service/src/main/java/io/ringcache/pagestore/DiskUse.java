package io.ringcache.pagestore;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** The bytes that one folder's segment files take, in whole blocks. */
final class DiskUse {
  static final int BLOCK_BYTES = 4096;

  private final AtomicLong totalBytes = new AtomicLong();
  private final AtomicLong heldBytes = new AtomicLong();

  static long inBlocks(long bytes) {
    return (bytes + BLOCK_BYTES - 1) & -BLOCK_BYTES;
  }

  long totalBytes() {
    return totalBytes.get();
  }

  /** The part of the total that is evicted, and waits for its last reader. */
  long heldBytes() {
    return heldBytes.get();
  }

  /** Whether readers let go of an evicted segment within the limit. */
  boolean awaitRelease(Duration limit) {
    long before = heldBytes();
    for (long millis = 0;
        before > 0 && heldBytes() >= before && millis < limit.toMillis();
        millis++) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1));
    }
    return heldBytes() < before;
  }

  void add(long bytes) {
    totalBytes.addAndGet(bytes);
  }

  void addHeld(long bytes) {
    heldBytes.addAndGet(bytes);
  }
}
