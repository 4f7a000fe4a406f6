package io.ringcache.pagestore;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * A set of cached pages that notices when one of them leaves the store. It takes a bit for each
 * page, and follows a page that eviction carries forward. The index's monitor guards it.
 */
public final class PageWatch implements AutoCloseable {
  /** About what a page's record in the log takes, without the object's name and version. */
  private static final int RECORD_BYTES = 72;

  private final PageIndex index;
  private final Map<Segment, BitSet> records = new HashMap<>();
  private long diskBytes;
  private long lostPages;

  PageWatch(PageIndex index) {
    this.index = index;
  }

  /** Watches a page that has just been stored. If it is not there, it is lost already. */
  public void addNew(StoredObject object, long offset) {
    synchronized (index) {
      PageIndex.Ref ref = index.find(object.key(offset));
      if (ref == null) {
        lostPages++;
      } else {
        add(object, ref);
      }
    }
  }

  /**
   * Watches a page if it is cached. It may be next in line for eviction, so it is also marked as
   * worth keeping, which takes it to the back of the line once.
   */
  public boolean addIfCached(StoredObject object, long offset) {
    synchronized (index) {
      PageIndex.Ref ref = index.find(object.key(offset));
      if (ref != null) {
        ref.segment().records().markWorthKeeping(ref.record());
        add(object, ref);
      }
      return ref != null;
    }
  }

  private void add(StoredObject object, PageIndex.Ref ref) {
    BitSet bits = bitsOf(ref.segment());
    if (!bits.get(ref.record())) {
      bits.set(ref.record());
      diskBytes +=
          ref.segment().records().length(ref.record())
              + RECORD_BYTES
              + object.location().length()
              + object.etag().length();
    }
  }

  /** About how much of the capacity the pages took when they were added. */
  public long diskBytes() {
    synchronized (index) {
      return diskBytes;
    }
  }

  /** How many of the pages have been evicted, freed or found damaged. */
  public long lostPages() {
    synchronized (index) {
      return lostPages;
    }
  }

  void moved(PageIndex.Ref from, Segment segment, int record) {
    if (has(from.segment(), from.record())) {
      bitsOf(segment).set(record);
    }
  }

  void dropped(Segment segment, int record) {
    lostPages += has(segment, record) ? 1 : 0;
  }

  void evicted(Segment segment) {
    records.remove(segment);
  }

  private boolean has(Segment segment, int record) {
    BitSet bits = records.get(segment);
    return bits != null && bits.get(record);
  }

  private BitSet bitsOf(Segment segment) {
    return records.computeIfAbsent(segment, unused -> new BitSet());
  }

  @Override
  public void close() {
    index.unwatch(this);
  }
}
