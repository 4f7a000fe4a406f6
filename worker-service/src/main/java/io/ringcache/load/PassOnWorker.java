package io.ringcache.load;

import com.google.common.util.concurrent.RateLimiter;
import io.ringcache.control.v1.PassState;
import io.ringcache.pagestore.PageStore;
import io.ringcache.pagestore.PageWatch;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** What a worker keeps for one pass of a load: its pages, its room and its pace. */
final class PassOnWorker implements AutoCloseable {
  /** Beyond this share of its capacity, the store starts to evict. */
  private static final double USABLE_SHARE = 0.94;

  private static final Duration MOMENT = Duration.ofMillis(200);

  final PageWatch pages;
  final boolean seenWhole;
  private final long usableBytes;
  private final @Nullable RateLimiter bandwidth;
  private final Lock turn = new ReentrantLock(true);
  private final AtomicLong comingBytes = new AtomicLong();
  private volatile boolean closed;

  PassOnWorker(PageStore store, long bytesPerSecond, boolean seenWhole) {
    this.seenWhole = seenWhole;
    pages = store.watch();
    usableBytes = (long) (store.capacityBytes() * USABLE_SHARE);
    bandwidth = bytesPerSecond == 0 ? null : RateLimiter.create((double) bytesPerSecond);
  }

  /** False if these bytes would push the pass's own pages out. Otherwise, release them later. */
  boolean reserve(long bytes) {
    if (comingBytes.addAndGet(bytes) + pages.diskBytes() > usableBytes) {
      release(bytes);
      return false;
    }
    return true;
  }

  void release(long bytes) {
    comingBytes.addAndGet(-bytes);
  }

  /**
   * Waits until the bandwidth allows these bytes. Batches take turns, or the oldest could starve
   * and hold the checkpoint back.
   *
   * @param check called now and then, to end the wait by throwing
   */
  void pace(long bytes, Runnable check) throws InterruptedException {
    if (bandwidth == null) {
      return;
    }
    turn.lockInterruptibly();
    try {
      for (check.run(); !bandwidth.tryAcquire(Math.toIntExact(bytes), MOMENT); check.run()) {
        Thread.sleep(MOMENT.dividedBy(2));
      }
    } finally {
      turn.unlock();
    }
  }

  PassState state() {
    return PassState.newBuilder().setSeenWhole(seenWhole).setLostPages(pages.lostPages()).build();
  }

  boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    closed = true;
    pages.close();
  }
}
