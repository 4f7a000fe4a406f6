package io.ringcache.fill;

import io.ringcache.metadata.KnownObject;
import io.ringcache.object.ByteRange;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.pagestore.PageStore;
import io.ringcache.routing.ObjectRef;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Fills the cache for load jobs, by the same claims as reads, so that a page that both want is
 * fetched once. Its calls block.
 */
public final class Preloader {
  private static final int MAX_TRIES_PER_PAGE = 3;
  private static final long LONGEST_YIELD_MILLIS = 512;
  private static final Duration SETTLE_PAUSE = Duration.ofMillis(250);
  private static final int MAX_SETTLE_PAUSES = 40;

  private final LocalSource source;
  private final PageStore store;
  private final Lookups lookups;

  public Preloader(LocalSource source) {
    this.source = source;
    LocalSource.Resources resources = source.resources;
    store = resources.store();
    lookups =
        new Lookups(
            store,
            resources.metadata(),
            source.fills,
            resources.ufsPool(),
            resources.ufsBytes().load());
  }

  public LocalSource.Resources resources() {
    return source.resources;
  }

  public int pageBytes() {
    return source.geometry().pageBytes();
  }

  /** The most that one request to the UFS should ask for. */
  public long fetchBytes() {
    return source.geometry().fetchBytes();
  }

  /** Learns an object's current version, unless that is fresh already. */
  public void describe(ObjectRef object) throws ReadException, InterruptedException {
    yieldToReads();
    join(lookups.ask(object, ByteRange.EMPTY, false, source.geometry()));
  }

  /** Stores those of these whole pages that are missing. False if the store will not take them. */
  public boolean fetch(KnownObject version, ByteRange pages)
      throws ReadException, InterruptedException {
    yieldToReads();
    ObjectRef object = version.object();
    if (pages.start() == 0 && !store.containsAnyVersion(object.location(), 0)) {
      // The same request brings the metadata, which this worker is the one to be asked for.
      Lookups.Answer answer = join(lookups.ask(object, pages, true, source.geometry()));
      awaitCacheable(version, answer.object().info());
    } else if (object.mount().spec().isDirectory()) {
      awaitCacheable(version, object.mount().ufs().stat(object.key()));
    }
    int pageBytes = pageBytes();
    for (long offset = pages.start(); offset < pages.end(); offset += pageBytes) {
      ByteRange rest = new ByteRange(offset, pages.end());
      for (int tries = 0; !store.contains(version.stored(), offset); tries++) {
        if (tries == MAX_TRIES_PER_PAGE) {
          return false;
        }
        if (tries > 0 && !source.fills.storeTakesPages()) {
          Thread.sleep(Fills.STORE_RETRY);
        }
        join(source.fills.demand(version, rest, pageBytes, source.resources.ufsBytes().load()));
      }
    }
    return true;
  }

  /** A file that has just been written can be cached once its timestamps are old enough. */
  private static void awaitCacheable(KnownObject version, ObjectInfo current)
      throws ReadException, InterruptedException {
    ObjectRef object = version.object();
    ObjectInfo info = current;
    for (int pauses = 0; info.isSameVersion(version.info()); pauses++) {
      if (info.cacheable()) {
        return;
      }
      if (pauses == MAX_SETTLE_PAUSES) {
        throw new ReadException(
            Reason.INVALID, "its time of change is in the future; check the file server's clock");
      }
      Thread.sleep(SETTLE_PAUSE);
      info = object.mount().ufs().stat(object.key());
    }
    throw new ReadException(Reason.CHANGED, "it changed after it was listed");
  }

  /** Waits while the UFS's threads are busy, though not for ever: a job must end some day. */
  private void yieldToReads() throws InterruptedException {
    for (long millis = 1;
        millis <= LONGEST_YIELD_MILLIS && !source.resources.ufsPool().hasSpareThreads();
        millis *= 2) {
      Thread.sleep(millis);
    }
  }

  private static <T> T join(CompletableFuture<T> future) throws ReadException {
    try {
      return future.join();
    } catch (CompletionException e) {
      throw ReadException.from(e);
    }
  }
}
