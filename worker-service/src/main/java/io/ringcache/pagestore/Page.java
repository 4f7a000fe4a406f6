package io.ringcache.pagestore;

import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Objects;

/**
 * A hold on a cached page. Its bytes stay where they are until {@link #release()}, even if it is
 * evicted. Send them only after {@link #isReady()} or {@link #prepare()} has returned true.
 *
 * <p>A page may be handed from thread to thread, but is used by one at a time.
 */
public final class Page {
  /** How long a page that was seen in memory is taken to be there still. */
  static final long TRUSTED_MILLIS = 10_000;

  private final PageStore store;
  private final Segment segment;
  private final int record;
  private int lastRecord;
  private boolean released;

  Page(PageStore store, Segment segment, int record) {
    this.store = store;
    this.segment = segment;
    this.record = record;
    lastRecord = record;
  }

  /** With the pages that it has joined. */
  public int length() {
    RecordTable records = segment.records();
    return records.position(lastRecord) + records.length(lastRecord) - records.position(record);
  }

  /**
   * Never blocks. Makes a ready page reach over another, if that is ready too, has this length, and
   * comes next in the file. One system call then sends both.
   */
  public boolean join(StoredObject object, long offset, int length) {
    PageIndex.Ref next = store.find(object, offset);
    RecordTable records = held().records();
    if (next == null
        || next.segment() != segment
        || records.position(next.record()) != filePosition() + length()
        || records.length(next.record()) != length
        || !isReady(next.record())) {
      return false;
    }
    records.countUse(next.record());
    lastRecord = next.record();
    return true;
  }

  /** For {@link PageStore#putCopy} on another worker. */
  public long checksum() {
    return segment.records().checksum(record);
  }

  /** Never blocks. True if the page has been checked since the start, and is in memory. */
  public boolean isReady() {
    return isReady(record);
  }

  private boolean isReady(int record) {
    RecordTable records = held().records();
    if (!records.isChecked(record) || records.isDropped(record) || !segment.channel().isOpen()) {
      return false;
    }
    long nowMillis = store.nowMillis();
    if (nowMillis - records.seenAtMillis(record) < TRUSTED_MILLIS) {
      return true;
    }
    if (!segment.isInMemory(record)) {
      return false;
    }
    records.markSeen(record, nowMillis);
    return true;
  }

  /** Blocks. Reads the page into memory and checks it. If false, it is damaged and was dropped. */
  public boolean prepare() {
    if (isReady()) {
      return true;
    }
    if (!store.check(segment, record)) {
      return false;
    }
    segment.records().markSeen(record, store.nowMillis());
    return true;
  }

  /** The file to send the page from. It is shared: use positions, and do not close it. */
  public FileChannel file() {
    return held().channel();
  }

  public long filePosition() {
    return segment.records().position(record);
  }

  /**
   * Part of the page, mapped. Only hand it to a channel's write, and only until the release:
   * reading it in this process turns a disk error into a crash.
   */
  public ByteBuffer mapped(int from, int length) {
    Objects.checkFromIndexSize(from, length, length());
    return held().mapped(segment.records().position(record) + from, length);
  }

  /** Never blocks. A second call does nothing. */
  public void release() {
    if (!released) {
      released = true;
      store.release(segment);
    }
  }

  private Segment held() {
    if (released) {
      throw new IllegalStateException("the page has been released");
    }
    return segment;
  }
}
