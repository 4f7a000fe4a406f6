package io.ringcache.fill;

import io.ringcache.object.ByteRange;
import io.ringcache.ring.RingSettings;

/**
 * How objects are cut up for fetching.
 *
 * @param fetchBytes the most that one UFS request asks for; whole pages
 * @param windowBytes how far fetching may run ahead of one reader; whole fetches
 */
record Geometry(int pageBytes, long stripeBytes, long fetchBytes, long windowBytes) {
  /** Long enough to spread a request's latency, short enough that a reader has several at once. */
  private static final long FETCH_BYTES = 4L << 20;

  private static final long WINDOW_BYTES = 32L << 20;

  /** A window that was a large part of the cache would evict its own pages before they are read. */
  private static final int WINDOWS_PER_CACHE = 16;

  static Geometry of(RingSettings settings, long capacityBytes) {
    int page = settings.pageBytes();
    long window = Math.min(WINDOW_BYTES, capacityBytes / WINDOWS_PER_CACHE);
    long fetch = Math.max(1, Math.min(FETCH_BYTES, window) / page) * page;
    return new Geometry(page, settings.stripeBytes(), fetch, Math.max(1, window / fetch) * fetch);
  }

  long pageStart(long offset) {
    return offset - offset % pageBytes;
  }

  /** The whole pages that hold a range. The last may reach past the object's end. */
  ByteRange pagesOf(ByteRange range) {
    return new ByteRange(pageStart(range.start()), pageStart(range.end() + pageBytes - 1));
  }

  long stripeEnd(long offset) {
    return offset - offset % stripeBytes + stripeBytes;
  }
}
