package io.ringcache.fill;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.ringcache.metadata.KnownObject;
import io.ringcache.object.ByteRange;
import io.ringcache.routing.IoPool;
import java.util.function.LongConsumer;

/**
 * Fetches pages that no request has asked for yet.
 *
 * <p>Such a page counts as a miss when it is first read. That keeps the hit ratio honest, and it is
 * what carries a streak of adjacent misses on, so plain hits pay for no tracking at all.
 */
final class ReadAhead {
  private static final int MAX_TRACKED = 4096;

  /** Two adjacent pages are often chance, or one small range across a boundary. */
  private static final int MIN_STREAK_PAGES = 3;

  private final Fills fills;
  private final IoPool pool;
  private final LongConsumer onBytes;
  private final Cache<PageId, Boolean> unread = newTracker();

  /** The length of each streak, under the page that would continue it. */
  private final Cache<PageId, Long> streaks = newTracker();

  ReadAhead(Fills fills, IoPool pool, LongConsumer onBytes) {
    this.fills = fills;
    this.pool = pool;
    this.onBytes = onBytes;
  }

  static <V> Cache<PageId, V> newTracker() {
    return Caffeine.newBuilder().maximumSize(MAX_TRACKED).executor(Runnable::run).build();
  }

  boolean isUnread(KnownObject object, long offset) {
    return offset > 0
        && unread.estimatedSize() > 0
        && unread.asMap().containsKey(PageId.of(object, offset));
  }

  void markRead(KnownObject object, long offset) {
    unread.invalidate(PageId.of(object, offset));
  }

  /** Notes a miss on these whole pages, and fetches beyond them if the reader is sequential. */
  void missed(KnownObject object, ByteRange pages, Geometry geometry) {
    if (pages.end() >= object.info().size()) {
      return;
    }
    Long before = streaks.asMap().remove(PageId.of(object, pages.start()));
    long streak = pages.length() + (before == null ? 0 : before);
    streaks.put(PageId.of(object, pages.end()), streak);
    if (before != null && streak >= (long) MIN_STREAK_PAGES * geometry.pageBytes()) {
      // Ending on a multiple of the fetch size keeps requests large when the reader's steps are
      // not.
      long end = pages.end() + Math.min(2 * streak, geometry.windowBytes());
      end -= end % geometry.fetchBytes();
      if (end > pages.end()) {
        ByteRange ahead = new ByteRange(pages.end(), end);
        fetch(object, ahead.before(geometry.stripeEnd(pages.start())), geometry);
      }
    }
  }

  /** Fetches the first window of these whole pages, as far as the UFS has room for it. */
  void fetch(KnownObject object, ByteRange pages, Geometry geometry) {
    long end = Math.min(pages.end(), pages.start() + geometry.windowBytes());
    for (long start = pages.start();
        start < end && pool.hasSpareThreads() && fills.storeTakesPages();
        start += geometry.fetchBytes()) {
      ByteRange batch = new ByteRange(start, end).before(start + geometry.fetchBytes());
      for (Fills.Fetch fetch : fills.start(object, batch, geometry.pageBytes(), onBytes)) {
        for (long at = fetch.range.start(); at < fetch.range.end(); at += geometry.pageBytes()) {
          unread.put(PageId.of(object, at), true);
        }
      }
    }
  }
}
