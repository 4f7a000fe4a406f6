package io.ringcache.pagestore;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One cache folder: its segments, the writes to them, and their eviction.
 *
 * <p>Writes and evictions hold this object's monitor, which readers never take. Room is made before
 * a file grows, so the files never take more than the capacity. That counts evicted segments that
 * readers still hold.
 *
 * <p>Sealed segments wait in a queue. At its head, one that is mostly worth keeping goes to the
 * back as it is. Any other has its pages worth keeping copied forward, and is dropped. So a segment
 * that is dropped costs at most half its size in copying, and a scan cannot flush out pages in use.
 *
 * <p>Before any of that, room is taken from dropped and given pages: the segment with the most of
 * them has all its other pages copied forward.
 */
final class Volume implements Closeable {
  static final long RETRY_AFTER_FAILURE_MILLIS = 2_000;

  private static final Logger LOG = LoggerFactory.getLogger(Volume.class);
  private static final int SEGMENTS_PER_FOLDER = 64;
  private static final int MIN_SEGMENT_BYTES = 64 * 1024;
  private static final int MAX_SEGMENT_BYTES = 1 << 30;

  /** Freeing less than this of a segment is not worth copying the rest. */
  private static final double MIN_SPARE_SHARE = 0.125;

  /** Most readers let go of a segment within this, which then spares pages that are needed. */
  private static final Duration LONGEST_WAIT_FOR_READERS = Duration.ofMillis(250);

  /** What a volume may take of the disk, of the heap and of the index's segment numbers. */
  record Limits(long capacityBytes, long records, int segments) {}

  private final CacheDirectory directory;
  private final Limits limits;
  private final PageIndex index;
  private final LongSupplier clockMillis;
  private final int segmentBytes;
  private final DiskUse diskUse = new DiskUse();
  private final Deque<Segment> sealed = new ArrayDeque<>();
  private @Nullable SegmentWriter writer;
  private long nextSequence;
  private long records;
  private volatile @Nullable String failure;
  private long retryAtMillis;
  private boolean closed;
  private volatile long evictedBytes;

  Volume(CacheDirectory directory, Limits limits, PageIndex index, LongSupplier clockMillis) {
    this.directory = directory;
    this.limits = limits;
    this.index = index;
    this.clockMillis = clockMillis;
    long share = DiskUse.inBlocks(limits.capacityBytes() / SEGMENTS_PER_FOLDER);
    segmentBytes = Math.clamp(share, MIN_SEGMENT_BYTES, MAX_SEGMENT_BYTES);
  }

  CacheDirectory directory() {
    return directory;
  }

  long capacityBytes() {
    return limits.capacityBytes();
  }

  long evictedBytes() {
    return evictedBytes;
  }

  long diskBytes() {
    return diskUse.totalBytes();
  }

  DiskCondition condition() {
    return new DiskCondition(diskBytes(), directory.segments().toFile().getUsableSpace(), failure);
  }

  synchronized long neededBytes() {
    return segments().mapToLong(segment -> segment.records().neededBytes()).sum();
  }

  private Stream<Segment> segments() {
    return Stream.concat(sealed.stream(), Stream.ofNullable(writer).map(SegmentWriter::segment));
  }

  synchronized List<Segment> sealedSegments() {
    return List.copyOf(sealed);
  }

  /** The next segment by number, the one being written included. */
  synchronized @Nullable Segment segmentAfter(long sequence) {
    return segments()
        .filter(segment -> segment.sequence() > sequence)
        .min(Comparator.comparingLong(Segment::sequence))
        .orElse(null);
  }

  /** Reads the logs, oldest first, and drops the oldest segments if the limits have shrunk. */
  synchronized void recover() throws IOException {
    for (long sequence : directory.listSegments()) {
      nextSequence = sequence + 1;
      SegmentFiles files = new SegmentFiles(directory.segments(), sequence, diskUse);
      try {
        recover(files);
      } catch (NoSuchFileException e) {
        files.delete(); // A crash came between the creation, or the deletion, of the two files.
      }
      while (!sealed.isEmpty() && !fits(0, 0)) {
        evict(sealed.removeFirst());
      }
    }
  }

  private void recover(SegmentFiles files) throws IOException {
    long fileBytes = Files.size(files.data());
    long logBytes = Files.size(files.log());
    RecordTable table = new RecordTable();
    int dataBytes = 0;
    IndexLog log = IndexLog.read(files.log());
    while (table.count() < RecordTable.MAX_RECORDS && log.next()) {
      int end = log.position() + log.length();
      if (end <= fileBytes) {
        table.append(log.key(), log.position(), log.length(), log.checksum());
        dataBytes = Math.max(dataBytes, end);
      }
    }
    if (table.count() == 0) {
      files.delete();
      return;
    }
    if (fileBytes > dataBytes) {
      try (FileChannel data = FileChannel.open(files.data(), WRITE)) {
        data.truncate(dataBytes);
      }
    }
    files.charge(dataBytes, logBytes);
    Segment segment = new Segment(files, dataBytes, table);
    index.register(segment);
    sealed.addLast(segment);
    for (int record = 0; record < table.count(); record++) {
      index.add(table.key(record), segment, record);
    }
    records += table.count();
  }

  /** False if this folder cannot take the page now. */
  synchronized boolean put(IndexLog.Entry entry, ByteBuffer encoded, ByteBuffer data) {
    if (closed || (failure != null && clockMillis.getAsLong() - retryAtMillis < 0)) {
      return false;
    }
    if (index.find(entry.key()) != null) {
      return true;
    }
    try {
      if (failure != null) {
        directory.restoreIfDeleted();
      }
      if (!makeRoom(entry.length(), encoded)) {
        return false;
      }
      SegmentWriter target = writerFor(entry.length(), encoded);
      int record =
          target.append(entry, encoded, (file, at) -> SegmentWriter.writeFully(file, data, at));
      target.segment().records().markSeen(record, clockMillis.getAsLong());
      publish(entry.key(), target.segment(), record);
      if (failure != null) {
        failure = null;
        LOG.info("The cache folder {} takes pages again", directory.segments());
      }
      return true;
    } catch (ClosedByInterruptException e) {
      seal();
      return false;
    } catch (IOException e) {
      fail(e);
      return false;
    }
  }

  private void publish(PageKey key, Segment segment, int record) {
    index.add(key, segment, record);
    records++;
  }

  private void fail(IOException cause) {
    if (failure == null) {
      LOG.warn(
          "Cannot write to the cache folder {}; it takes no pages until that passes: {}",
          directory.segments(),
          cause.toString());
    }
    failure = cause.toString();
    retryAtMillis = clockMillis.getAsLong() + RETRY_AFTER_FAILURE_MILLIS;
    seal();
    // A disk that is smaller than the capacity would otherwise keep its first pages for ever.
    long freeBytes = condition().freeBytes();
    if (!sealed.isEmpty() && freeBytes < segmentBytes && Files.exists(directory.segments())) {
      evict(sealed.removeFirst());
    }
  }

  private SegmentWriter writerFor(int length, ByteBuffer encoded) throws IOException {
    if (writer == null || !writer.hasRoomFor(length, encoded)) {
      seal();
      SegmentFiles files = new SegmentFiles(directory.segments(), nextSequence++, diskUse);
      writer = SegmentWriter.create(files, Math.max(segmentBytes, length));
      index.register(writer.segment());
    }
    return writer;
  }

  private void seal() {
    if (writer != null) {
      writer.seal();
      Segment segment = writer.segment();
      writer = null;
      if (segment.records().count() == 0) {
        evict(segment);
      } else {
        sealed.addLast(segment);
      }
    }
  }

  /** The most that the files can grow by when this page is written. */
  private long growthBytes(int length, ByteBuffer encoded) {
    return writer != null && writer.hasRoomFor(length, encoded)
        ? DiskUse.inBlocks(encoded.limit())
        : newSegmentBytes(length, encoded);
  }

  private long newSegmentBytes(int length, ByteBuffer encoded) {
    return DiskUse.inBlocks(Math.max(segmentBytes, length)) + DiskUse.inBlocks(encoded.limit());
  }

  private boolean fits(long moreBytes, long moreRecords) {
    return diskUse.totalBytes() + moreBytes <= limits.capacityBytes()
        && records + moreRecords <= limits.records()
        && sealed.size() + 2 <= limits.segments();
  }

  private boolean makeRoom(int length, ByteBuffer encoded) throws IOException {
    if (newSegmentBytes(length, encoded) > limits.capacityBytes()) {
      return false;
    }
    if (writer != null && (records >= limits.records() || !writer.hasRoomFor(length, encoded))) {
      seal();
    }
    // Pages are carried forward before their old segment goes, so they need room to spare.
    long spareBytes = Math.min(segmentBytes * 3L / 2, limits.capacityBytes() / 8);
    int secondChances = sealed.size();
    for (int turns = 3 * sealed.size(); turns > 0 && !sealed.isEmpty(); turns--) {
      if (fits(growthBytes(length, encoded) + spareBytes, 1)) {
        return true;
      }
      if (compactOne()) {
        continue;
      }
      boolean mayKeep = secondChances-- > 0;
      Segment oldest = sealed.removeFirst();
      if (isHeldInVain(oldest) || (mayKeep && oldest.records().earnsSecondChance())) {
        sealed.addLast(oldest);
      } else {
        try {
          if (mayKeep && oldest.records().hasAnyWorthKeeping()) {
            carryForward(oldest, oldest.records()::isWorthKeeping);
          }
        } finally {
          evict(oldest);
        }
      }
    }
    return fits(growthBytes(length, encoded), 1);
  }

  private boolean compactOne() throws IOException {
    Segment emptiest =
        sealed.stream()
            .filter(segment -> segment.records().spareShare() >= MIN_SPARE_SHARE)
            .filter(segment -> !isHeldInVain(segment))
            .max(
                Comparator.comparing((Segment segment) -> !segment.hasReaders())
                    .thenComparingDouble(segment -> segment.records().spareShare()))
            .orElse(null);
    if (emptiest == null) {
      return false;
    }
    sealed.remove(emptiest);
    boolean lacksRoom = false;
    try {
      lacksRoom = !carryForward(emptiest, emptiest.records()::isNeeded);
    } finally {
      if (lacksRoom) {
        sealed.addFirst(emptiest);
      } else {
        evict(emptiest);
      }
    }
    return !lacksRoom || diskUse.awaitRelease(LONGEST_WAIT_FOR_READERS);
  }

  /** Evicting a segment that is being read frees nothing yet, so few may be in that state. */
  private boolean isHeldInVain(Segment segment) {
    return segment.hasReaders() && diskUse.heldBytes() > limits.capacityBytes() / 8;
  }

  /** False if there was no room for all the pages to keep. */
  private boolean carryForward(Segment from, IntPredicate keeps) throws IOException {
    IndexLog log = IndexLog.read(from.files().log());
    try (FileChannel source = FileChannel.open(from.files().data(), READ)) {
      while (log.next()) {
        PageIndex.Ref ref = index.find(log.key());
        if (ref != null && ref.segment() == from && keeps.test(ref.record())) {
          IndexLog.Entry entry = log.entry();
          ByteBuffer encoded = entry.encode();
          if (!fits(growthBytes(entry.length(), encoded), -from.records().count())) {
            return false;
          }
          long position = log.position();
          SegmentWriter target = writerFor(entry.length(), encoded);
          // The copy keeps the old checksum, and is checked against it before it is served.
          int record =
              target.append(entry, encoded, SegmentWriter.copyOf(source, position, entry.length()));
          target.segment().records().countUse(record);
          publish(entry.key(), target.segment(), record);
        }
      }
    }
    return true;
  }

  private synchronized void evict(Segment segment) {
    evictedBytes += index.unregister(segment);
    records -= segment.records().count();
    segment.markEvicted();
    if (segment.release()) {
      segment.dispose();
    }
  }

  /** Pages that readers still hold stay readable until they are released. */
  @Override
  public synchronized void close() throws IOException {
    closed = true;
    seal();
    while (!sealed.isEmpty()) {
      Segment segment = sealed.removeFirst();
      if (segment.release()) {
        segment.dispose();
      }
    }
    directory.close();
  }
}
