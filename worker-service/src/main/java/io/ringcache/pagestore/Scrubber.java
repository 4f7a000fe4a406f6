package io.ringcache.pagestore;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;

/** Walks the sealed segments a few pages at a time, to find damage before a reader does. */
final class Scrubber {
  private static final int BYTES_PER_STEP = 1 << 20;

  // A small page costs a seek, so it is counted as more than its size.
  private static final int MIN_BYTES_PER_PAGE = 64 * 1024;

  private final PageStore store;
  private final Supplier<List<Segment>> segments;
  private final Deque<Segment> round = new ArrayDeque<>();
  private int nextRecord;

  /** The supplier gives a new, modifiable list each time. */
  Scrubber(PageStore store, Supplier<List<Segment>> segments) {
    this.store = store;
    this.segments = segments;
  }

  synchronized void step() {
    if (round.isEmpty()) {
      // In a random order, so that a worker that restarts often still covers every segment.
      List<Segment> all = segments.get();
      Collections.shuffle(all);
      round.addAll(all);
    }
    long budgetBytes = BYTES_PER_STEP;
    while (budgetBytes > 0 && !round.isEmpty()) {
      Segment segment = round.getFirst();
      RecordTable records = segment.records();
      if (nextRecord < records.count() && segment.tryRetain()) {
        int record = nextRecord++;
        try {
          if (!records.isDropped(record)) {
            store.check(segment, record);
            budgetBytes -= Math.max(records.length(record), MIN_BYTES_PER_PAGE);
          }
        } finally {
          store.release(segment);
        }
      } else {
        round.removeFirst();
        nextRecord = 0;
      }
    }
  }
}
