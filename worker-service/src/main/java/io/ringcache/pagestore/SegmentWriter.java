package io.ringcache.pagestore;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Appends pages to a new segment, for one thread at a time.
 *
 * <p>It has channels of its own, so an interrupted writer ends the segment and harms no reader. A
 * page's bytes are written before its record. Neither is flushed: after a power cut the checksums
 * tell what arrived, and a cache can do without the rest.
 */
final class SegmentWriter {
  private static final Logger LOG = LoggerFactory.getLogger(SegmentWriter.class);
  private static final int ALIGNED_FROM_BYTES = 32 * 1024;

  /** The bytes of a page. */
  interface Source {
    void writeTo(FileChannel file, long position) throws IOException;
  }

  private final Segment segment;
  private final FileChannel data;
  private final FileChannel log;
  private final int limitBytes;
  private int dataBytes;
  private int logBytes;

  private SegmentWriter(Segment segment, FileChannel data, FileChannel log, int limitBytes) {
    this.segment = segment;
    this.data = data;
    this.log = log;
    this.limitBytes = limitBytes;
  }

  /** The data file starts sparse and at its full length, so that it is mapped only once. */
  static SegmentWriter create(SegmentFiles files, int limitBytes) throws IOException {
    FileChannel data = CacheDirectory.createFile(files.data());
    FileChannel log = null;
    try {
      files.charge(limitBytes, 0);
      log = CacheDirectory.createFile(files.log());
      writeFully(data, ByteBuffer.allocate(1), limitBytes - 1);
      Segment segment = new Segment(files, limitBytes, new RecordTable());
      return new SegmentWriter(segment, data, log, limitBytes);
    } catch (IOException e) {
      files.delete();
      data.close();
      if (log != null) {
        log.close();
      }
      throw e;
    }
  }

  static void writeFully(FileChannel file, ByteBuffer bytes, long position) throws IOException {
    ByteBuffer rest = bytes.slice();
    while (rest.hasRemaining()) {
      file.write(rest, position + rest.position());
    }
  }

  /** A page that lies in another segment's file. */
  static Source copyOf(FileChannel from, long position, int length) {
    return (to, at) -> {
      to.position(at);
      for (long done = 0; done < length; ) {
        long count = from.transferTo(position + done, length - done, to);
        if (count <= 0) {
          throw new EOFException("a segment is shorter than its log says");
        }
        done += count;
      }
    };
  }

  Segment segment() {
    return segment;
  }

  boolean hasRoomFor(int length, ByteBuffer encoded) {
    return (long) positionFor(length) + length <= limitBytes
        && logBytes + encoded.limit() <= Math.min(IndexLog.MAX_BYTES, limitBytes)
        && segment.records().count() < RecordTable.MAX_RECORDS;
  }

  /** Returns the page's record number. After a failure the writer can only be sealed. */
  int append(IndexLog.Entry entry, ByteBuffer encoded, Source source) throws IOException {
    int position = positionFor(entry.length());
    source.writeTo(data, position);
    dataBytes = position + entry.length();
    int logPosition = logBytes;
    logBytes += encoded.limit();
    segment.files().charge(limitBytes, logBytes);
    writeFully(log, IndexLog.complete(encoded, position), logPosition);
    return segment.records().append(entry.key(), position, entry.length(), entry.checksum());
  }

  /** Closes the files, and gives back the unused end of the data file. */
  void seal() {
    try (log;
        data) {
      data.truncate(dataBytes);
      segment.files().charge(dataBytes, logBytes);
    } catch (IOException e) {
      LOG.debug("Cannot trim {}; it stays at its full length", segment.files().data(), e);
    }
  }

  /** Aligns a page where that is nearly free, or saves it from straddling one more block. */
  private int positionFor(int length) {
    boolean aligned = length >= ALIGNED_FROM_BYTES || length % DiskUse.BLOCK_BYTES == 0;
    return aligned && length > 0 ? (int) DiskUse.inBlocks(dataBytes) : dataBytes;
  }
}
