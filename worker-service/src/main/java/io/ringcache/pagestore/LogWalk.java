package io.ringcache.pagestore;

import static java.nio.file.StandardOpenOption.WRITE;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Goes through a volume's pages by name, a segment at a time, from the logs.
 *
 * <p>A page only ever moves to the newest segment, and the walk goes on until there is no newer
 * one. So it meets every page that stays cached throughout, some of them twice.
 */
final class LogWalk {
  private final Volume volume;
  private final PageIndex index;
  private long sequence = -1;

  LogWalk(Volume volume, PageIndex index) {
    this.volume = volume;
    this.index = index;
  }

  /** The cached pages of the next segment, or null after the last. */
  @Nullable List<StoredPage> nextPages() throws IOException {
    Segment segment;
    IndexLog log;
    synchronized (volume) {
      segment = advance();
      if (segment == null) {
        return null;
      }
      log = readLog(segment);
    }
    List<StoredPage> pages = new ArrayList<>();
    while (log.next()) {
      PageIndex.Ref ref = index.find(log.key());
      if (ref != null && ref.segment() == segment) {
        IndexLog.Entry entry = log.entry();
        boolean given = segment.records().isGiven(ref.record());
        pages.add(new StoredPage(entry.object(), entry.offset(), entry.length(), given));
      }
    }
    return pages;
  }

  /** Drops the pages of these locations, on disk too, and returns how many bytes were cached. */
  long dropAll(Predicate<String> locations) throws IOException {
    long droppedBytes = 0;
    while (true) {
      // Under the volume's lock, no page of the segment can be carried forward meanwhile.
      synchronized (volume) {
        Segment segment = advance();
        if (segment == null) {
          return droppedBytes;
        }
        droppedBytes += drop(segment, locations);
      }
    }
  }

  private long drop(Segment segment, Predicate<String> locations) throws IOException {
    IndexLog log = readLog(segment);
    long droppedBytes = 0;
    boolean erased = false;
    while (log.next()) {
      if (locations.test(log.location())) {
        PageIndex.Ref ref = index.find(log.key());
        if (ref != null && ref.segment() == segment && index.drop(segment, ref.record())) {
          droppedBytes += log.length();
        }
        log.eraseRecord();
        erased = true;
      }
    }
    if (erased) {
      try (FileChannel file = FileChannel.open(segment.files().log(), WRITE)) {
        SegmentWriter.writeFully(file, log.bytes(), 0);
        file.force(false);
      }
    }
    return droppedBytes;
  }

  private @Nullable Segment advance() {
    Segment next = volume.segmentAfter(sequence);
    if (next != null) {
      sequence = next.sequence();
    }
    return next;
  }

  private static IndexLog readLog(Segment segment) throws IOException {
    try {
      return IndexLog.read(segment.files().log());
    } catch (FileNotFoundException deletedBySomeoneElse) {
      return IndexLog.empty();
    }
  }
}
