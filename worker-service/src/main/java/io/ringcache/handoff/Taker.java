package io.ringcache.handoff;

import com.google.common.primitives.Booleans;
import com.google.common.util.concurrent.Uninterruptibles;
import io.netty.buffer.ByteBuf;
import io.ringcache.control.handoff.v1.OfferReply;
import io.ringcache.control.handoff.v1.OfferRequest;
import io.ringcache.control.handoff.v1.PageFlags;
import io.ringcache.control.handoff.v1.PageName;
import io.ringcache.fill.Neighbours;
import io.ringcache.membership.ClusterState;
import io.ringcache.membership.Worker;
import io.ringcache.pagestore.StoredObject;
import io.ringcache.routing.IoPool;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Takes up other workers' offers, one at a time, fetching several pages at once. */
final class Taker implements AutoCloseable {
  private static final int MAX_WAITING_OFFERS = 4;
  private static final int MAX_LANES = 8;

  /** More lanes help small pages, whose cost is the round trip. Large ones only fill memory. */
  private static final int LANES_BYTES = 4 << 20;

  /** Beyond this, the room that given pages hold may be too scattered for the store to use. */
  private static final double TIGHT_SHARE = 0.78;

  /** Two tight workers that wait for each other must not wait for ever. */
  private static final Duration LONGEST_DEFERRAL = Duration.ofMillis(500);

  private static final OfferReply BUSY = OfferReply.newBuilder().setBusy(true).build();

  private final Handoff.Parts parts;
  private final Backlog backlog;
  private final Pace pace;
  private final Copier copier;
  private final IoPool turns = new IoPool("offers", 1);
  private final IoPool lanes = new IoPool("handoff", MAX_LANES);
  private final Semaphore places = new Semaphore(MAX_WAITING_OFFERS);
  private String layout = "";
  private boolean beganFull;
  private long tookNanos;

  Taker(Handoff.Parts parts, Backlog backlog, Pace pace, Copier copier) {
    this.parts = parts;
    this.backlog = backlog;
    this.pace = pace;
    this.copier = copier;
  }

  /** Never blocks. */
  CompletableFuture<OfferReply> offered(OfferRequest offer) {
    if (!places.tryAcquire()) {
      return CompletableFuture.completedFuture(BUSY);
    }
    return turns.submit(() -> consider(offer)).whenComplete((reply, thrown) -> places.release());
  }

  private OfferReply consider(OfferRequest offer) {
    Uninterruptibles.sleepUninterruptibly(Duration.ofNanos(pace.restNanos()));
    ClusterState state = parts.state().get();
    Optional<Worker> giver =
        state.workers().stream()
            .filter(w -> w.id().toString().equals(offer.getGiverId()))
            .findAny();
    // A free that is still pending would drop the pages that came now.
    if (giver.isEmpty()
        || parts.frees().applied() < state.frees().last()
        || !state.view().layout().equals(offer.getLayout())
        || mustGiveFirst(offer)) {
      return BUSY;
    }
    long began = System.nanoTime();
    OfferReply.Builder reply = take(giver.get(), offer.getPages().getPagesList());
    // The ring may have changed meanwhile, and this worker's own pass be over already.
    if (!parts.state().get().view().layout().equals(layout)) {
      backlog.requestPass();
    }
    tookNanos = System.nanoTime();
    pace.worked(tookNanos - began);
    return reply.setWorkNanos(tookNanos - began).build();
  }

  /**
   * When workers trade pages, one that takes faster than it gives would evict pages although all
   * fit in the end. A cache that was full to begin with gains nothing by waiting.
   */
  private boolean mustGiveFirst(OfferRequest offer) {
    double share = parts.store().neededShare();
    if (!offer.getLayout().equals(layout)) {
      layout = offer.getLayout();
      beganFull = share > (1 + TIGHT_SHARE) / 2;
      tookNanos = System.nanoTime();
    }
    return share > TIGHT_SHARE
        && !beganFull
        && backlog.pendingBytes() > 0
        && backlog.obstacle().isEmpty()
        && System.nanoTime() - tookNanos < LONGEST_DEFERRAL.toNanos();
  }

  private OfferReply.Builder take(Worker giver, List<PageName> pages) {
    Batch batch = new Batch(giver, pages);
    long meanBytes =
        pages.stream().mapToLong(PageName::getLength).sum() / Math.max(1, pages.size());
    int laneCount = Math.clamp(LANES_BYTES / Math.max(1, meanBytes), 1, MAX_LANES);
    Stream.generate(() -> lanes.submit(batch::work))
        .limit(laneCount)
        .toList()
        .forEach(CompletableFuture::join);
    return OfferReply.newBuilder()
        .setSettled(PageFlags.newBuilder().addAllFlags(Booleans.asList(batch.settled)))
        .setMovedBytes(batch.movedBytes.get());
  }

  /** The pages of one offer, which the lanes share out among themselves. */
  private final class Batch {
    final boolean[] settled;
    final AtomicLong movedBytes = new AtomicLong();
    private final Worker giver;
    private final List<PageName> pages;
    private final AtomicInteger next = new AtomicInteger();

    Batch(Worker giver, List<PageName> pages) {
      this.giver = giver;
      this.pages = pages;
      settled = new boolean[pages.size()];
    }

    boolean work() {
      for (int i = next.getAndIncrement(); i < pages.size(); i = next.getAndIncrement()) {
        settled[i] = takeOne(pages.get(i));
        if (!settled[i]) {
          next.set(pages.size());
          return false;
        }
      }
      return true;
    }

    private boolean takeOne(PageName page) {
      StoredObject object = PageNames.objectOf(page);
      // If this worker once gave the page away, its copy is now the one to keep.
      parts.store().setGiven(object, page.getOffset(), false);
      if (parts.store().contains(object, page.getOffset())) {
        return true;
      }
      int bytes = Neighbours.CHECKSUM_BYTES + page.getLength();
      ByteBuf scratch = parts.allocator().directBuffer(bytes);
      try {
        Copier.Outcome outcome =
            copier.copy(giver, object, page.getOffset(), false, scratch.nioBuffer(0, bytes));
        movedBytes.addAndGet(outcome == Copier.Outcome.STORED ? page.getLength() : 0);
        return outcome != Copier.Outcome.FAILED;
      } finally {
        scratch.release();
      }
    }
  }

  @Override
  public void close() {
    turns.close();
    lanes.close();
  }
}
