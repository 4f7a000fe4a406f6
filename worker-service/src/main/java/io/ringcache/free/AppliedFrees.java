package io.ringcache.free;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.ringcache.config.PrivateFiles;
import io.ringcache.membership.Frees;
import io.ringcache.membership.Frees.Free;
import io.ringcache.metadata.MetadataCache;
import io.ringcache.pagestore.PageStore;
import io.ringcache.routing.ObjectRef;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How far this worker has got in the cluster's list of frees.
 *
 * <p>Dropping pages reads every log of the store, so it has a thread of its own. From the moment a
 * free is heard of until it is on disk, it is pending, and what it covers must not be served from
 * the store.
 */
public final class AppliedFrees implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AppliedFrees.class);
  private static final String FORMAT = "ringcache frees 1\n";
  private static final int RETRY_SECONDS = 5;
  private static final int REMEMBERED_RESULTS = 256;

  private record Waiter(long number, CompletableFuture<Long> reached) {}

  private final PageStore store;
  private final MetadataCache metadata;
  private final Path file;
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(
          1,
          Thread.ofPlatform().name("free").daemon().factory(),
          new ThreadPoolExecutor.DiscardPolicy());
  private final List<Waiter> waiters = new ArrayList<>();
  private final NavigableMap<Long, Long> droppedBytes = new TreeMap<>();
  private volatile List<Free> pending = List.of();
  private volatile Frees known = Frees.NONE;
  private volatile long applied;
  private volatile long heard;
  private boolean failing;

  public AppliedFrees(PageStore store, MetadataCache metadata) {
    this.store = store;
    this.metadata = metadata;
    file = store.stateFolder().resolve("frees");
    applied = read(file);
    heard = applied;
  }

  /** Without a readable file every free is applied again, which is safe. */
  private static long read(Path file) {
    try {
      String text = Files.readString(file);
      return text.startsWith(FORMAT) ? Long.parseLong(text.substring(FORMAT.length()).strip()) : 0;
    } catch (NoSuchFileException e) {
      return 0;
    } catch (IOException | NumberFormatException e) {
      LOG.warn("Ignoring {}: {}", file, e.toString());
      return 0;
    }
  }

  /** The number of the last free that is on disk, or 0. */
  public long applied() {
    return applied;
  }

  /** The number of the last free that this worker knows of, pending or applied. */
  public long heard() {
    return heard;
  }

  /** Completes with {@link #applied} once that has reached the number. Give it a timeout. */
  public synchronized CompletableFuture<Long> whenApplied(long number) {
    if (applied >= number) {
      return CompletableFuture.completedFuture(applied);
    }
    waiters.removeIf(waiter -> waiter.reached().isDone());
    waiters.add(new Waiter(number, new CompletableFuture<>()));
    return waiters.getLast().reached();
  }

  /** What a recent free dropped, or 0 if this process did not apply it. */
  public synchronized long droppedBytes(long number) {
    return droppedBytes.getOrDefault(number, 0L);
  }

  /** One volatile read, unless a free is under way. */
  public boolean isPendingFor(ObjectRef object) {
    List<Free> frees = pending;
    return !frees.isEmpty() && covers(frees, object.location());
  }

  /**
   * Whether every free up to this number, and every other that is known, is done for a location.
   */
  public boolean hasApplied(long number, String location) {
    return heard >= number && !covers(pending, location);
  }

  /** Whether a free that came after this number covers the object. */
  public boolean isFreedSince(long number, ObjectRef object) {
    return heard > number && covers(known.after(number), object.location());
  }

  /** Blocks until no free is pending, or for the limit. */
  public void awaitIdle(Duration limit) {
    whenApplied(heard).completeOnTimeout(0L, limit.toMillis(), MILLISECONDS).join();
  }

  private static boolean covers(List<Free> frees, String location) {
    return frees.stream().anyMatch(free -> free.covers(location));
  }

  /** Takes the cluster's current list. Does no I/O. */
  public synchronized void follow(Frees frees) {
    List<Free> news = frees.after(heard);
    if (!news.isEmpty()) {
      boolean wasIdle = pending.isEmpty();
      pending = frees.after(applied);
      known = frees;
      heard = frees.last();
      metadata.forgetAll(location -> covers(news, location));
      if (wasIdle) {
        thread.execute(this::applyNext);
      }
    }
  }

  private void applyNext() {
    Free free = pending.getFirst();
    try {
      long bytes = store.dropUnder(free.prefix(), free.exact());
      if (free.number() == heard) {
        record(free);
      }
      failing = false;
      finish(free, bytes).forEach(waiter -> waiter.reached().complete(free.number()));
    } catch (UncheckedIOException e) {
      if (!failing) {
        LOG.warn("Cannot finish a free, and will keep trying: {}", e.toString());
      }
      failing = true;
      var unused = thread.schedule(this::applyNext, RETRY_SECONDS, SECONDS);
    }
  }

  private void record(Free free) {
    try {
      PrivateFiles.replace(file, (FORMAT + free.number() + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      LOG.warn("Cannot record a free, so the next start applies it again: {}", e.toString());
    }
  }

  private synchronized List<Waiter> finish(Free free, long bytes) {
    droppedBytes.put(free.number(), bytes);
    if (droppedBytes.size() > REMEMBERED_RESULTS) {
      droppedBytes.pollFirstEntry();
    }
    applied = free.number();
    pending = new Frees(pending).after(applied);
    if (!pending.isEmpty()) {
      thread.execute(this::applyNext);
    }
    return waiters.stream().filter(waiter -> waiter.number() <= applied).toList();
  }

  @Override
  public void close() {
    thread.shutdown();
  }
}
