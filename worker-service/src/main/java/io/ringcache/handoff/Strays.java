package io.ringcache.handoff;

import io.ringcache.membership.ClusterView;
import io.ringcache.membership.Worker;
import io.ringcache.pagestore.PageStore;
import io.ringcache.pagestore.StoredPage;
import io.ringcache.ring.Placement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Goes through the store under one ring, and gathers the pages that are to be handed over into
 * batches by owner. A page that has been given is left out: the worker that has it answers for it.
 */
final class Strays {
  private static final int MAX_BATCH_PAGES = 512;

  /** In a large cluster, batches for all the owners at once would fill the heap. */
  private static final int MAX_GATHERED_PAGES = 32 * MAX_BATCH_PAGES;

  private static final class Batch {
    final List<StoredPage> pages = new ArrayList<>();
    long bytes;
  }

  private final ClusterView view;
  private final UUID self;
  private final long batchBytes;
  private final Consumer<StoredPage> onOwned;
  private final BiPredicate<Worker, List<StoredPage>> onBatch;
  private final Map<Worker, Batch> batches = new HashMap<>();
  private int gathered;

  /** {@code onBatch} ends the walk by returning false. */
  Strays(
      ClusterView view,
      UUID self,
      long batchBytes,
      Consumer<StoredPage> onOwned,
      BiPredicate<Worker, List<StoredPage>> onBatch) {
    this.view = view;
    this.self = self;
    this.batchBytes = batchBytes;
    this.onOwned = onOwned;
    this.onBatch = onBatch;
  }

  /** Blocks. False if it was ended early. */
  boolean walk(PageStore store, BooleanSupplier goesOn) throws IOException {
    return store.walk(pages -> goesOn.getAsBoolean() && pages.stream().allMatch(this::sort))
        && flushAll();
  }

  private boolean sort(StoredPage page) {
    Worker owner = view.ownerAt(Placement.locationHash(page.object().location()), page.offset());
    if (owner != null && owner.id().equals(self)) {
      onOwned.accept(page);
      return true;
    }
    if (owner == null || page.given()) {
      return true;
    }
    Batch batch = batches.computeIfAbsent(owner, unused -> new Batch());
    batch.pages.add(page);
    batch.bytes += page.length();
    if (++gathered == MAX_GATHERED_PAGES) {
      return flushAll();
    }
    return (batch.bytes < batchBytes && batch.pages.size() < MAX_BATCH_PAGES) || flush(owner);
  }

  private boolean flushAll() {
    return List.copyOf(batches.keySet()).stream().allMatch(this::flush);
  }

  private boolean flush(Worker owner) {
    List<StoredPage> pages = Objects.requireNonNull(batches.remove(owner)).pages;
    gathered -= pages.size();
    return onBatch.test(owner, pages);
  }

  static long bytesOf(List<StoredPage> pages) {
    return pages.stream().mapToLong(StoredPage::length).sum();
  }
}
