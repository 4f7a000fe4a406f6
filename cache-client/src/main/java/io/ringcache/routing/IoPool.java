package io.ringcache.routing;

import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Threads that wait on a UFS or on the disks, so that event loops never do. */
public final class IoPool implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(IoPool.class);
  private static final int MAX_WAITING = 16_384;

  /** Work that blocks. */
  public interface Call<T> {
    T call() throws ReadException;
  }

  private final String name;
  private final ThreadPoolExecutor threads;
  private final AtomicInteger unfinished = new AtomicInteger();

  public IoPool(String name, int concurrency) {
    this.name = name;
    threads =
        new ThreadPoolExecutor(
            concurrency,
            concurrency,
            30,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(MAX_WAITING),
            Thread.ofPlatform().name(name + "-", 0).daemon().factory());
    threads.allowCoreThreadTimeOut(true);
  }

  /** The result fails only with a {@link ReadException}: {@code THROTTLED} if the queue is full. */
  public <T> CompletableFuture<T> submit(Call<T> call) {
    CompletableFuture<T> result = new CompletableFuture<>();
    unfinished.incrementAndGet();
    try {
      threads.execute(() -> run(call, result));
    } catch (RejectedExecutionException full) {
      unfinished.decrementAndGet();
      result.completeExceptionally(
          new ReadException(
              Reason.THROTTLED, "Too many requests are waiting for the " + name + "."));
    }
    return result;
  }

  private <T> void run(Call<T> call, CompletableFuture<T> result) {
    try {
      result.complete(call.call());
    } catch (ReadException failure) {
      result.completeExceptionally(failure);
    } catch (RuntimeException | Error fault) {
      LOG.error("A call to the {} failed unexpectedly", name, fault);
      result.completeExceptionally(ReadException.from(fault));
    } finally {
      unfinished.decrementAndGet();
    }
  }

  /** Whether work that nobody waits for yet can start without delaying work that somebody does. */
  public boolean hasSpareThreads() {
    return unfinished.get() < threads.getCorePoolSize() * 3 / 4;
  }

  /** Takes no more work. It interrupts none, because an interrupt closes a file for all readers. */
  @Override
  public void close() {
    threads.shutdown();
  }
}
