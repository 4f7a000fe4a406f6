package io.ringcache.fill;

import com.github.benmanes.caffeine.cache.Cache;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.ringcache.free.AppliedFrees;
import io.ringcache.metadata.KnownObject;
import io.ringcache.metadata.MetadataCache;
import io.ringcache.object.ByteRange;
import io.ringcache.object.ReadException;
import io.ringcache.pagestore.PageStore;
import io.ringcache.routing.IoPool;
import io.ringcache.routing.ObjectRef;
import io.ringcache.routing.ResumingStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Brings pages into the store, each once however many want it: from a neighbour that still holds
 * them, or else from the UFS.
 *
 * <p>A page is claimed, stored, and only then unclaimed, so under the lock it is always either
 * stored, claimed or free to claim. A fetch hands nothing to readers: they find its pages in the
 * store. So it never waits for a client, and holds one page of memory at a time.
 */
final class Fills {
  private static final int BUFFER_BUDGET_BYTES = 64 << 20;

  /** After the store refuses a page, fetching for it would only double what the UFS sends. */
  static final Duration STORE_RETRY = Duration.ofSeconds(2);

  private final PageStore store;
  private final MetadataCache metadata;
  private final AppliedFrees frees;
  private final IoPool pool;
  private final ByteBufAllocator allocator;
  private final Semaphore bufferBytes = new Semaphore(BUFFER_BUDGET_BYTES, true);
  private final Map<PageId, CompletableFuture<Boolean>> claims = new HashMap<>();
  private final Multiset<Place> claimedPlaces = HashMultiset.create();
  private volatile long storeRefusedAtNanos = System.nanoTime() - STORE_RETRY.toNanos();

  /** Null while the worker knows of no others. */
  volatile @Nullable Neighbours neighbours;

  /**
   * Pages that came from a neighbour and have not been read yet. They do not count as the UFS's.
   */
  private final Cache<PageId, Boolean> borrowed = ReadAhead.newTracker();

  private record Place(ObjectRef object, long offset) {}

  Fills(LocalSource.Resources resources) {
    store = resources.store();
    metadata = resources.metadata();
    frees = resources.frees();
    pool = resources.ufsPool();
    allocator = resources.allocator();
  }

  boolean storeTakesPages() {
    return System.nanoTime() - storeRefusedAtNanos >= STORE_RETRY.toNanos();
  }

  boolean mayBorrow(long locationHash, long offset) {
    Neighbours others = neighbours;
    return others != null && others.mayHold(locationHash, offset);
  }

  /** True once for each page that was borrowed. */
  boolean wasBorrowed(KnownObject object, long offset) {
    return borrowed.estimatedSize() > 0
        && borrowed.asMap().remove(PageId.of(object, offset)) != null;
  }

  /** Completes with whether the page was stored. Null if nobody is fetching it. */
  synchronized @Nullable CompletableFuture<Boolean> arrival(KnownObject object, long offset) {
    return claims.get(PageId.of(object, offset));
  }

  synchronized boolean isComingInAnyVersion(ObjectRef object, long offset) {
    return claimedPlaces.contains(new Place(object, offset));
  }

  /**
   * Fetches those of the pages that are neither stored nor coming, adjacent ones together.
   *
   * @return the fetches that it started
   */
  List<Fetch> start(KnownObject object, ByteRange pages, int pageBytes, LongConsumer onBytes) {
    List<Fetch> started = new ArrayList<>();
    long end = Math.min(pages.end(), object.info().size());
    for (long offset = pages.start(); offset < end; ) {
      Fetch fetch = claim(object, new ByteRange(offset, end), pageBytes, onBytes);
      offset += Math.max(pageBytes, fetch.range.length());
      if (!fetch.range.isEmpty()) {
        started.add(fetch);
        var unused = pool.submit(fetch::open).whenComplete((stored, thrown) -> fetch.end(thrown));
      }
    }
    return started;
  }

  /**
   * Like {@link #start}, for a reader that waits for the first page. Completes when to look again.
   */
  CompletableFuture<Boolean> demand(
      KnownObject object, ByteRange pages, int pageBytes, LongConsumer onBytes) {
    List<Fetch> started = start(object, pages, pageBytes, onBytes);
    if (!started.isEmpty() && started.getFirst().range.start() == pages.start()) {
      return started.getFirst().arrivals.getFirst();
    }
    CompletableFuture<Boolean> others = arrival(object, pages.start());
    return others == null ? CompletableFuture.completedFuture(true) : others;
  }

  /** Claims the first pages of a range, up to one that is stored or claimed. */
  synchronized Fetch claim(
      KnownObject object, ByteRange pages, int pageBytes, LongConsumer onBytes) {
    List<CompletableFuture<Boolean>> arrivals = new ArrayList<>();
    long offset = pages.start();
    while (offset < pages.end() && !store.contains(object.stored(), offset)) {
      CompletableFuture<Boolean> arrival = new CompletableFuture<>();
      if (claims.putIfAbsent(PageId.of(object, offset), arrival) != null) {
        break;
      }
      claimedPlaces.add(new Place(object.object(), offset));
      arrivals.add(arrival);
      offset += pageBytes;
    }
    return new Fetch(object, pages.before(offset), pageBytes, arrivals, onBytes);
  }

  private synchronized void unclaim(KnownObject object, long offset) {
    claims.remove(PageId.of(object, offset));
    claimedPlaces.remove(new Place(object.object(), offset));
  }

  private interface BufferUse {
    boolean apply(ByteBuffer buffer) throws ReadException;
  }

  private boolean withBuffer(int bytes, BufferUse use) throws ReadException {
    int permits = Math.min(bytes, BUFFER_BUDGET_BYTES);
    bufferBytes.acquireUninterruptibly(permits);
    try {
      ByteBuf buffer = allocator.directBuffer(bytes);
      try {
        return use.apply(buffer.nioBuffer(0, bytes));
      } finally {
        buffer.release();
      }
    } finally {
      bufferBytes.release(permits);
    }
  }

  /** Adjacent claimed pages. Whoever runs it must call {@link #end}, whatever happens. */
  final class Fetch {
    final ByteRange range;
    private final KnownObject object;
    private final int pageBytes;
    private final List<CompletableFuture<Boolean>> arrivals;
    private final LongConsumer onBytes;
    private final long lastFree = frees.heard();

    private Fetch(
        KnownObject object,
        ByteRange range,
        int pageBytes,
        List<CompletableFuture<Boolean>> arrivals,
        LongConsumer onBytes) {
      this.object = object;
      this.range = range;
      this.pageBytes = pageBytes;
      this.arrivals = arrivals;
      this.onBytes = onBytes;
    }

    private boolean open() throws ReadException {
      Neighbours others = neighbours;
      for (int page = 0; others != null && page < arrivals.size(); page++) {
        borrow(others, page);
      }
      for (int first = 0; first < arrivals.size(); first++) {
        int end = first;
        while (end < arrivals.size() && !arrivals.get(end).isDone()) {
          end++;
        }
        if (end > first && !fetch(first, end)) {
          return false;
        }
        first = end;
      }
      return true;
    }

    private void borrow(Neighbours others, int page) throws ReadException {
      long offset = offsetOf(page);
      if (others.mayHold(object.locationHash(), offset)
          && withBuffer(
              Neighbours.CHECKSUM_BYTES + lengthOf(page),
              scratch -> others.bring(object, offset, scratch))) {
        borrowed.put(PageId.of(object, offset), true);
      }
      // A giver may have sent it meanwhile, and so no longer have it.
      if (store.contains(object.stored(), offset)) {
        arrived(page);
      }
    }

    private boolean fetch(int firstPage, int endPage) throws ReadException {
      ByteRange run = new ByteRange(offsetOf(firstPage), range.end()).before(offsetOf(endPage));
      try (ResumingStream stream = new ResumingStream(object.object(), run, object.info())) {
        return storeFrom(stream, firstPage, endPage);
      }
    }

    /** Blocks, and tells whether the store took every page. The stream is at the first. */
    boolean storeFrom(ResumingStream stream) throws ReadException {
      return storeFrom(stream, 0, arrivals.size());
    }

    private boolean storeFrom(ResumingStream stream, int firstPage, int endPage)
        throws ReadException {
      return withBuffer(
          lengthOf(firstPage),
          buffer -> {
            for (int page = firstPage; page < endPage; page++) {
              stream.readFully(buffer.clear().limit(lengthOf(page)));
              onBytes.accept(buffer.flip().remaining());
              if (!put(page, buffer)) {
                return false;
              }
              arrived(page);
            }
            return true;
          });
    }

    /** A fetch that began before a free must not undo it. */
    private boolean put(int page, ByteBuffer bytes) {
      if (frees.isFreedSince(lastFree, object.object())) {
        return false;
      }
      if (!store.put(object.stored(), offsetOf(page), bytes)) {
        storeRefusedAtNanos = System.nanoTime();
        return false;
      }
      if (frees.isFreedSince(lastFree, object.object())) {
        store.dropUnder(object.stored().location() + '/', object.stored().location());
        return false;
      }
      return true;
    }

    private void arrived(int page) {
      unclaim(object, offsetOf(page));
      arrivals.get(page).complete(true);
      Neighbours others = neighbours;
      if (others != null) {
        others.stored(object, offsetOf(page));
      }
    }

    /** Lets go of the pages that were not stored, and tells their readers why. */
    void end(@Nullable Throwable thrown) {
      ReadException failure = thrown == null ? null : ReadException.from(thrown);
      if (failure != null && failure.reason().voidsMetadata()) {
        metadata.forget(object.object());
      }
      for (int page = 0; page < arrivals.size(); page++) {
        if (arrivals.get(page).isDone()) {
          continue;
        }
        unclaim(object, offsetOf(page));
        if (failure == null) {
          arrivals.get(page).complete(false);
        } else {
          arrivals.get(page).completeExceptionally(failure);
        }
      }
    }

    private int lengthOf(int page) {
      return (int) Math.min(pageBytes, range.end() - offsetOf(page));
    }

    private long offsetOf(int page) {
      return range.start() + (long) page * pageBytes;
    }
  }
}
