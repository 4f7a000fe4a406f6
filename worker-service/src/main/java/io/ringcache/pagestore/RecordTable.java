package io.ringcache.pagestore;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * What is kept in memory about the pages of one segment: six longs each, and no object.
 *
 * <p>One thread appends. Any thread may read the records below {@link #count()}, and change their
 * state word; the other five words never change. The table grows by chunks, so a record never moves
 * and no change of state is lost.
 */
final class RecordTable {
  static final int RECORD_BITS = 17;
  static final int MAX_RECORDS = 1 << RECORD_BITS;

  private static final int CHUNK_BITS = 8;
  private static final int CHUNK_RECORDS = 1 << CHUNK_BITS;

  private static final int SLOT_HASH = 0;
  private static final int IDENTITY_HIGH = 1;
  private static final int IDENTITY_LOW = 2;
  private static final int EXTENT = 3;
  private static final int STATE = 4;
  private static final int CHECKSUM = 5;
  private static final int WORDS = 6;

  private static final long USES = 0b11;
  private static final long DROPPED = 0b100;
  private static final long CHECKED = 0b1000;
  private static final long GIVEN = 0b1_0000;
  private static final int SEEN_SHIFT = 5;
  private static final long FLAGS = (1 << SEEN_SHIFT) - 1;

  // The first use is often just the read that the page was fetched for.
  private static final long USES_WORTH_KEEPING = 2;

  private final AtomicLongArray[] chunks = new AtomicLongArray[MAX_RECORDS / CHUNK_RECORDS];
  private final AtomicLong spareBytes = new AtomicLong();
  private volatile long totalBytes;
  private volatile int count;

  int count() {
    return count;
  }

  /** Returns the new record's number. */
  int append(PageKey key, int position, int length, long checksum) {
    int record = count;
    if (record % CHUNK_RECORDS == 0) {
      chunks[record >>> CHUNK_BITS] = new AtomicLongArray(CHUNK_RECORDS * WORDS);
    }
    AtomicLongArray chunk = chunk(record);
    int base = base(record);
    chunk.setPlain(base + SLOT_HASH, key.slotHash());
    chunk.setPlain(base + IDENTITY_HIGH, key.identityHigh());
    chunk.setPlain(base + IDENTITY_LOW, key.identityLow());
    chunk.setPlain(base + EXTENT, (long) position << 32 | length);
    chunk.setPlain(base + CHECKSUM, checksum);
    totalBytes = (long) position + length;
    count = record + 1;
    return record;
  }

  PageKey key(int record) {
    return new PageKey(slotHash(record), word(record, IDENTITY_HIGH), word(record, IDENTITY_LOW));
  }

  long slotHash(int record) {
    return word(record, SLOT_HASH);
  }

  boolean hasIdentity(int record, PageKey key) {
    return word(record, IDENTITY_HIGH) == key.identityHigh()
        && word(record, IDENTITY_LOW) == key.identityLow();
  }

  int position(int record) {
    return (int) (word(record, EXTENT) >>> 32);
  }

  int length(int record) {
    return (int) word(record, EXTENT);
  }

  long checksum(int record) {
    return word(record, CHECKSUM);
  }

  boolean isDropped(int record) {
    return (state(record) & DROPPED) != 0;
  }

  void markDropped(int record) {
    setSpareFlag(record, DROPPED, true);
  }

  boolean isGiven(int record) {
    return (state(record) & GIVEN) != 0;
  }

  /** Returns whether that changed anything. */
  boolean setGiven(int record, boolean given) {
    return setSpareFlag(record, GIVEN, given);
  }

  private boolean setSpareFlag(int record, long flag, boolean on) {
    long before =
        chunk(record)
            .getAndUpdate(base(record) + STATE, state -> on ? state | flag : state & ~flag);
    boolean spare = on || isSpare(before & ~flag);
    if (spare != isSpare(before)) {
      spareBytes.addAndGet(spare ? length(record) : -length(record));
    }
    return on != ((before & flag) != 0);
  }

  private static boolean isSpare(long state) {
    return (state & (DROPPED | GIVEN)) != 0;
  }

  /** Whether the page is neither dropped nor given. */
  boolean isNeeded(int record) {
    return !isSpare(state(record));
  }

  long neededBytes() {
    return totalBytes - spareBytes.get();
  }

  /** The part of the segment that holds dropped and given pages. */
  double spareShare() {
    return (double) spareBytes.get() / Math.max(1, totalBytes);
  }

  boolean isChecked(int record) {
    return (state(record) & CHECKED) != 0;
  }

  long seenAtMillis(int record) {
    return state(record) >> SEEN_SHIFT;
  }

  /** Notes that the page's bytes are right, and were in memory at this time. */
  void markSeen(int record, long nowMillis) {
    chunk(record)
        .updateAndGet(
            base(record) + STATE, state -> nowMillis << SEEN_SHIFT | (state & FLAGS) | CHECKED);
  }

  /** The count saturates, so hits on a popular page write nothing that cores would fight over. */
  void countUse(int record) {
    long state = state(record);
    if ((state & USES) < USES_WORTH_KEEPING) {
      chunk(record).compareAndSet(base(record) + STATE, state, state + 1);
    }
  }

  void markWorthKeeping(int record) {
    setGiven(record, false);
    chunk(record).updateAndGet(base(record) + STATE, state -> (state & ~USES) | USES_WORTH_KEEPING);
  }

  boolean isWorthKeeping(int record) {
    return (state(record) & (USES | DROPPED | GIVEN)) == USES_WORTH_KEEPING;
  }

  boolean hasAnyWorthKeeping() {
    return IntStream.range(0, count).anyMatch(this::isWorthKeeping);
  }

  /** Makes a page that was worth keeping earn that again, by one more use. */
  void age(int record) {
    chunk(record)
        .updateAndGet(
            base(record) + STATE,
            state -> (state & USES) == USES_WORTH_KEEPING ? state - 1 : state);
  }

  private long state(int record) {
    return chunk(record).get(base(record) + STATE);
  }

  private long word(int record, int word) {
    return chunk(record).getPlain(base(record) + word);
  }

  private AtomicLongArray chunk(int record) {
    return chunks[record >>> CHUNK_BITS];
  }

  private static int base(int record) {
    return (record & (CHUNK_RECORDS - 1)) * WORDS;
  }

  /** Whether most of the bytes are worth keeping. If so, each page pays for it with one use. */
  boolean earnsSecondChance() {
    long balance = 0;
    for (int record = 0; record < count(); record++) {
      balance += isWorthKeeping(record) ? length(record) : -length(record);
    }
    for (int record = 0; balance > 0 && record < count(); record++) {
      age(record);
    }
    return balance > 0;
  }
}
