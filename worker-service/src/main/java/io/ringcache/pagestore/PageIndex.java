package io.ringcache.pagestore;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Finds a page's segment and record: a hash table of longs with linear probing.
 *
 * <p>A slot holds the top bits of the page's slot hash, a segment's number and a record's number.
 * It is only a hint. The record decides a match, so a reader that sees a stale table, or a number
 * that has passed to another segment, can never get the wrong page.
 *
 * <p>Readers take no lock. Changes hold this object's monitor and do no I/O. An entry never moves
 * within a table, so a probe cannot miss one that stays; a full table is replaced by a new one. The
 * table holds exactly the records that are not marked dropped, and at most one for a key.
 */
final class PageIndex {
  /** The numbers 0 and all ones are kept for the two special slots. */
  static final int MAX_SEGMENTS = (1 << 15) - 2;

  /** Versions of a page probe the same slots, so a file that is rewritten often needs a bound. */
  static final int MAX_VERSIONS = 8;

  private static final int TAG_SHIFT = 32;
  private static final long EMPTY = 0;
  private static final long REMOVED = -1;
  private static final int MIN_SLOTS = 1024;

  record Ref(Segment segment, int record) {
    boolean isOlderThan(Ref other) {
      return segment == other.segment
          ? record < other.record
          : segment.sequence() < other.segment.sequence();
    }
  }

  private final AtomicReferenceArray<@Nullable Segment> segments =
      new AtomicReferenceArray<>(MAX_SEGMENTS + 2);
  private final BitSet numbersInUse = new BitSet();
  private final List<PageWatch> watches = new ArrayList<>();
  private final AtomicLong liveBytes = new AtomicLong();
  private volatile AtomicLongArray table = new AtomicLongArray(MIN_SLOTS);
  private int liveSlots;
  private int filledSlots;

  long liveBytes() {
    return liveBytes.get();
  }

  @Nullable Ref find(PageKey key) {
    return probe(key.slotHash(), key);
  }

  boolean hasAnyVersion(long slotHash) {
    return probe(slotHash, null) != null;
  }

  private @Nullable Ref probe(long slotHash, @Nullable PageKey version) {
    AtomicLongArray slots = table;
    for (int i = home(slots, slotHash); ; i = next(slots, i)) {
      long slot = slots.get(i);
      if (slot == EMPTY) {
        return null;
      }
      Ref ref = resolve(slot, slotHash);
      if (ref != null
          && (version == null || ref.segment.records().hasIdentity(ref.record, version))) {
        return ref;
      }
    }
  }

  /** The record that a slot points to, if it has this hash. */
  private @Nullable Ref resolve(long slot, long slotHash) {
    if ((slot ^ slotHash) >>> TAG_SHIFT != 0) {
      return null;
    }
    Segment segment = segments.get((int) slot >>> RecordTable.RECORD_BITS);
    int record = (int) slot & (RecordTable.MAX_RECORDS - 1);
    return segment != null
            && record < segment.records().count()
            && segment.records().slotHash(record) == slotHash
        ? new Ref(segment, record)
        : null;
  }

  synchronized PageWatch watch() {
    watches.add(new PageWatch(this));
    return watches.getLast();
  }

  synchronized void unwatch(PageWatch watch) {
    watches.remove(watch);
  }

  /** Gives a segment its number. Callers keep to {@link #MAX_SEGMENTS}. */
  synchronized void register(Segment segment) {
    int number = numbersInUse.nextClearBit(1);
    numbersInUse.set(number);
    segment.setNumber(number);
    segments.set(number, segment);
  }

  /** Drops all of a segment's pages, and returns how many bytes they held. */
  synchronized long unregister(Segment segment) {
    long droppedBytes = 0;
    for (int record = 0; record < segment.records().count(); record++) {
      if (drop(segment, record)) {
        droppedBytes += segment.records().length(record);
      }
    }
    watches.forEach(watch -> watch.evicted(segment));
    segments.set(segment.number(), null);
    numbersInUse.clear(segment.number());
    return droppedBytes;
  }

  /** Adds a record, in place of any other with the same key. */
  synchronized void add(PageKey key, Segment segment, int record) {
    if (filledSlots >= table.length() / 4 * 3) {
      rebuild();
    }
    AtomicLongArray slots = table;
    long added = slot(segment, record);
    liveBytes.addAndGet(segment.records().length(record));
    int free = -1;
    int versions = 0;
    Ref oldest = null;
    int i = home(slots, key.slotHash());
    for (; slots.get(i) != EMPTY; i = next(slots, i)) {
      Ref other = resolve(slots.get(i), key.slotHash());
      if (other == null) {
        free = free < 0 && slots.get(i) == REMOVED ? i : free;
      } else if (other.segment.records().hasIdentity(other.record, key)) {
        slots.set(i, added);
        markDropped(other.segment, other.record);
        watches.forEach(watch -> watch.moved(other, segment, record));
        return;
      } else {
        versions++;
        oldest = oldest == null || other.isOlderThan(oldest) ? other : oldest;
      }
    }
    slots.set(free < 0 ? i : free, added);
    filledSlots += free < 0 ? 1 : 0;
    liveSlots++;
    if (oldest != null && versions >= MAX_VERSIONS) {
      drop(oldest.segment, oldest.record);
    }
  }

  /** False if the record had been dropped already. */
  synchronized boolean drop(Segment segment, int record) {
    if (segment.records().isDropped(record)) {
      return false;
    }
    AtomicLongArray slots = table;
    long slot = slot(segment, record);
    int i = home(slots, slot);
    while (slots.get(i) != slot) {
      if (slots.get(i) == EMPTY) {
        return false; // Appended to its segment, but not added here yet.
      }
      i = next(slots, i);
    }
    slots.set(i, REMOVED);
    liveSlots--;
    markDropped(segment, record);
    watches.forEach(watch -> watch.dropped(segment, record));
    return true;
  }

  private void markDropped(Segment segment, int record) {
    segment.records().markDropped(record);
    liveBytes.addAndGet(-segment.records().length(record));
  }

  private void rebuild() {
    AtomicLongArray old = table;
    AtomicLongArray slots =
        new AtomicLongArray(Math.max(MIN_SLOTS, Integer.highestOneBit(liveSlots) * 4));
    for (int from = 0; from < old.length(); from++) {
      long slot = old.getPlain(from);
      if (slot != EMPTY && slot != REMOVED) {
        int i = home(slots, slot);
        while (slots.getPlain(i) != EMPTY) {
          i = next(slots, i);
        }
        slots.setPlain(i, slot);
      }
    }
    filledSlots = liveSlots;
    table = slots;
  }

  private static long slot(Segment segment, int record) {
    long tag = segment.records().slotHash(record) >>> TAG_SHIFT;
    return tag << TAG_SHIFT | (long) segment.number() << RecordTable.RECORD_BITS | record;
  }

  private static int home(AtomicLongArray slots, long hashOrSlot) {
    return (int) (hashOrSlot >>> TAG_SHIFT) & (slots.length() - 1);
  }

  private static int next(AtomicLongArray slots, int i) {
    return (i + 1) & (slots.length() - 1);
  }
}
