package io.ringcache.load;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Bounds the fetches of all jobs together. Batches that wait for a turn take turns. */
final class FetchThreads implements AutoCloseable {
  private final Semaphore turns;
  private final ThreadPoolExecutor threads;

  FetchThreads(int count) {
    turns = new Semaphore(count, true);
    // The turns bound the queue.
    threads =
        new ThreadPoolExecutor(
            count,
            count,
            30,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("load-", 0).daemon().factory());
    threads.allowCoreThreadTimeOut(true);
  }

  /** Blocks until a thread is free. */
  CompletableFuture<Void> start(Runnable fetch) throws InterruptedException {
    turns.acquire();
    return CompletableFuture.runAsync(fetch, threads)
        .whenComplete((done, thrown) -> turns.release());
  }

  @Override
  public void close() {
    threads.shutdown();
  }
}
