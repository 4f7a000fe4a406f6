package io.ringcache.handoff;

import io.grpc.StatusRuntimeException;
import io.ringcache.control.handoff.v1.OfferReply;
import io.ringcache.control.handoff.v1.OfferRequest;
import io.ringcache.membership.ClusterView;
import io.ringcache.membership.Worker;
import io.ringcache.pagestore.StoredPage;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/** One walk through the store that offers each stray page to its owner. For one thread. */
final class Pass implements AutoCloseable {
  private static final long MAX_BATCH_BYTES = 16 << 20;

  /** Small beside the cache, so that two workers that trade pages can keep step. */
  private static final int BATCHES_PER_CACHE = 64;

  private static final Duration FIRST_RETRY = Duration.ofMillis(10);
  private static final Duration LONGEST_RETRY = Duration.ofSeconds(1);
  private static final Duration BUSY_LIMIT = Duration.ofSeconds(30);

  private final Handoff.Parts parts;
  private final Backlog backlog;
  private final Pace pace;
  private final ClusterView view;
  private final long turn;
  private final Owners owners;

  /** Why an owner is left out of the rest of this pass. */
  private final Map<Worker, String> obstacles = new LinkedHashMap<>();

  Pass(Handoff.Parts parts, Backlog backlog, Pace pace, ClusterView view, long turn) {
    this.parts = parts;
    this.backlog = backlog;
    this.pace = pace;
    this.view = view;
    this.turn = turn;
    owners = new Owners(parts.control());
  }

  /** Counts the strays, and takes back the given pages that this worker owns again. */
  long count() throws IOException {
    AtomicLong bytes = new AtomicLong();
    walk(
        page -> {
          if (page.given()) {
            parts.store().setGiven(page.object(), page.offset(), false);
          }
        },
        (owner, pages) -> bytes.addAndGet(Strays.bytesOf(pages)) >= 0);
    return bytes.get();
  }

  /** Returns what kept some pages from being handed over, if anything did. */
  Optional<String> give() throws IOException {
    walk(page -> {}, this::offer);
    return obstacles.entrySet().stream()
        .findFirst()
        .map(first -> "worker %s %s".formatted(first.getKey().id(), first.getValue()));
  }

  private void walk(Consumer<StoredPage> onOwned, BiPredicate<Worker, List<StoredPage>> onBatch)
      throws IOException {
    long batchBytes = Math.min(MAX_BATCH_BYTES, parts.store().capacityBytes() / BATCHES_PER_CACHE);
    if (parts.bytesPerSecond() > 0) {
      batchBytes = Math.min(batchBytes, parts.bytesPerSecond() / 4);
    }
    new Strays(view, parts.self(), batchBytes, onOwned, onBatch)
        .walk(parts.store(), () -> backlog.isCurrent(turn));
  }

  private boolean offer(Worker owner, List<StoredPage> pages) {
    if (!owner.isOnline()) {
      obstacles.put(owner, "is OFFLINE");
    } else if (!obstacles.containsKey(owner)) {
      try {
        offerUntilHeard(owner, pages);
      } catch (StatusRuntimeException e) {
        obstacles.put(owner, "does not answer at " + owner.webAddress());
      }
    }
    return backlog.isCurrent(turn);
  }

  private void offerUntilHeard(Worker owner, List<StoredPage> pages) {
    OfferRequest request =
        OfferRequest.newBuilder()
            .setGiverId(parts.self().toString())
            .setLayout(view.layout())
            .setPages(PageNames.of(pages))
            .build();
    long retryNanos = FIRST_RETRY.toNanos();
    long restNanos = pace.restNanos();
    for (long began = System.nanoTime(); backlog.rest(turn, restNanos); ) {
      OfferReply reply = owners.call(owner, stub -> stub.offer(request));
      if (!reply.getBusy()) {
        settle(owner, pages, reply);
        return;
      }
      if (System.nanoTime() - began > BUSY_LIMIT.toNanos()) {
        obstacles.put(owner, "is busy, or does not see the same ring");
        return;
      }
      restNanos = ThreadLocalRandom.current().nextLong(retryNanos / 2, retryNanos);
      retryNanos = Math.min(2 * retryNanos, LONGEST_RETRY.toNanos());
    }
  }

  private void settle(Worker owner, List<StoredPage> pages, OfferReply reply) {
    for (int i = 0; i < pages.size(); i++) {
      StoredPage page = pages.get(i);
      if (reply.getSettled().getFlags(i)) {
        backlog.gave(page.object(), page.offset(), page.length());
      } else {
        obstacles.put(owner, "cannot fetch or cannot store the pages");
      }
    }
    pace.worked(reply.getWorkNanos());
    if (parts.bytesPerSecond() > 0) {
      long dueNanos = (long) (reply.getMovedBytes() * 1e9 / parts.bytesPerSecond());
      backlog.rest(turn, dueNanos - reply.getWorkNanos());
    }
  }

  @Override
  public void close() {
    owners.close();
  }
}
