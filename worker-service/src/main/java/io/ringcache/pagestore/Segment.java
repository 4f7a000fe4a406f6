package io.ringcache.pagestore;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.netty.util.internal.PlatformDependent;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A data file, open and mapped for readers, with the records of its pages.
 *
 * <p>The volume holds one reference until it evicts the segment, and each reader holds one. The
 * channel and the mapping last until the count reaches zero, after which it never rises again.
 *
 * <p>Nothing in this process may load a byte from the mapping: a disk error would then be a SIGBUS.
 * It is only handed to system calls, which fail with an error instead.
 */
final class Segment {
  private static final Logger LOG = LoggerFactory.getLogger(Segment.class);

  private final SegmentFiles files;
  private final MappedByteBuffer mapping;
  private final RecordTable records;
  private final AtomicInteger references = new AtomicInteger(1);
  private volatile FileChannel channel;
  private volatile boolean evicted;
  private int number;

  /** Maps the first {@code lengthBytes} of the data file, which must be that long. */
  Segment(SegmentFiles files, int lengthBytes, RecordTable records) throws IOException {
    this.files = files;
    this.records = records;
    channel = FileChannel.open(files.data(), READ);
    try {
      mapping = channel.map(FileChannel.MapMode.READ_ONLY, 0, lengthBytes);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  SegmentFiles files() {
    return files;
  }

  long sequence() {
    return files.sequence();
  }

  RecordTable records() {
    return records;
  }

  int number() {
    return number;
  }

  void setNumber(int number) {
    this.number = number;
  }

  FileChannel channel() {
    return channel;
  }

  ByteBuffer mapped(int position, int length) {
    return mapping.slice(position, length);
  }

  /** Asks the kernel, with mincore. */
  boolean isInMemory(int record) {
    return mapping.slice(records.position(record), records.length(record)).isLoaded();
  }

  /** Reads a page, and so brings it into memory, and compares it with its checksum. */
  boolean matchesChecksum(int record) throws IOException {
    // Not through the shared channel, which an interrupt would close for every reader.
    try (RandomAccessFile file = new RandomAccessFile(files.data().toFile(), "r")) {
      return Xxh3.of(file, records.position(record), records.length(record))
          == records.checksum(record);
    }
  }

  /** Mends the shared channel after a thread was interrupted while using it. */
  synchronized void reopenIfClosed() throws IOException {
    if (!channel.isOpen()) {
      channel = FileChannel.open(files.data(), READ);
    }
  }

  boolean tryRetain() {
    for (int count = references.get(); count > 0; count = references.get()) {
      if (references.compareAndSet(count, count + 1)) {
        return true;
      }
    }
    return false;
  }

  /** True if that was the last reference; the caller must then see that it is disposed of. */
  boolean release() {
    return references.decrementAndGet() == 0;
  }

  boolean hasReaders() {
    return references.get() > 1;
  }

  /** Removes the log at once, so that a start after a crash does not bring the pages back. */
  void markEvicted() {
    evicted = true;
    files.markEvicted();
    try {
      Files.deleteIfExists(files.log());
    } catch (IOException e) {
      LOG.warn("Cannot delete {}: {}", files.log(), e.toString());
    }
  }

  /** Blocks. Closes and unmaps the segment, and deletes it if it was evicted. */
  void dispose() {
    PlatformDependent.freeDirectBuffer(mapping);
    try {
      channel.close();
      if (evicted) {
        // Where the runtime leaves unmapping to the collector, a deleted file would keep its
        // blocks until then. Bytes that are still in a socket's buffer are not affected.
        try (FileChannel data = FileChannel.open(files.data(), WRITE)) {
          data.truncate(0);
        } catch (NoSuchFileException e) {
          LOG.debug("{} was deleted by someone else", files.data());
        }
      }
    } catch (IOException e) {
      LOG.warn("Cannot close {}: {}", files.data(), e.toString());
    }
    if (evicted) {
      files.delete();
    }
  }
}
