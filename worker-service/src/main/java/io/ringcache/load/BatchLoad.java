package io.ringcache.load;

import io.ringcache.admin.Sizes;
import io.ringcache.control.v1.Batch;
import io.ringcache.control.v1.BatchResult;
import io.ringcache.fill.Preloader;
import io.ringcache.metadata.KnownObject;
import io.ringcache.mount.Mount;
import io.ringcache.object.ByteRange;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.pagestore.Page;
import io.ringcache.pagestore.PageStore;
import io.ringcache.routing.ObjectRef;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * Loads one batch. Its own thread finds what is missing and keeps to the bandwidth, so a slow job
 * holds no fetching thread while it waits. The fetches run side by side.
 */
final class BatchLoad {
  private static final Set<Reason> TRANSIENT =
      Set.of(Reason.THROTTLED, Reason.UFS_FAILED, Reason.PEER_FAILED);
  private static final int MAX_ATTEMPTS = 3;
  private static final Duration RETRY_PAUSE = Duration.ofMillis(500);

  /** Under a limit, a request is worth at most a tenth of a second, which keeps the flow even. */
  private static final int REQUESTS_PER_SECOND = 10;

  private interface Step {
    void run() throws ReadException, InterruptedException;
  }

  private final Preloader preloader;
  private final PageStore store;
  private final FetchThreads threads;
  private final PassOnWorker pass;
  private final Batch batch;
  private final int pageBytes;
  private final List<CompletableFuture<Void>> started = new ArrayList<>();
  private final Map<Integer, ReadException> failures = new ConcurrentHashMap<>();
  private final AtomicLong loadedBytes = new AtomicLong();
  private volatile String noRoom = "";

  BatchLoad(Preloader preloader, FetchThreads threads, PassOnWorker pass, Batch batch) {
    this.preloader = preloader;
    this.threads = threads;
    this.pass = pass;
    this.batch = batch;
    store = preloader.resources().store();
    pageBytes = preloader.pageBytes();
  }

  /** Throws a {@link CancellationException} if the caller has gone, or the pass has ended. */
  BatchResult run(Mount mount, BooleanSupplier cancelled) throws InterruptedException {
    for (int index = 0; index < batch.getPiecesCount(); index++) {
      ObjectRef object = new ObjectRef(mount, batch.getPieces(index).getKey());
      if (batch.getPass().getMetadataOnly()) {
        requireWanted(cancelled);
        start(index, () -> preloader.describe(object), 0);
      } else {
        loadPiece(index, object, cancelled);
      }
    }
    started.forEach(CompletableFuture::join);
    BatchResult.Builder result =
        BatchResult.newBuilder()
            .setLoadedBytes(loadedBytes.get())
            .setNoRoom(noRoom)
            .setSeenWhole(pass.seenWhole);
    failures.forEach(
        (index, failure) ->
            result
                .addFailuresBuilder()
                .setPiece(index)
                .setChanged(
                    failure.reason() == Reason.CHANGED || failure.reason() == Reason.NOT_FOUND)
                .setCause(String.valueOf(failure.getMessage())));
    return result.build();
  }

  private void loadPiece(int index, ObjectRef object, BooleanSupplier cancelled)
      throws InterruptedException {
    Batch.Piece piece = batch.getPieces(index);
    ObjectInfo listed =
        new ObjectInfo(piece.getSize(), piece.getEtag(), Instant.EPOCH, Map.of(), true);
    KnownObject version = preloader.resources().metadata().pinnedTo(object, listed);
    long step = requestBytes();
    for (long start = piece.getStart();
        start < piece.getEnd() && noRoom.isEmpty() && !failures.containsKey(index);
        start += step) {
      requireWanted(cancelled);
      ByteRange pages = new ByteRange(start, Math.min(start + step, piece.getEnd()));
      List<ByteRange> missing = missingPages(version, pages);
      long bytes = missing.stream().mapToLong(ByteRange::length).sum();
      if (bytes == 0) {
        continue;
      }
      pass.pace(bytes, () -> requireWanted(cancelled));
      if (pass.reserve(bytes)) {
        start(index, () -> fetch(version, missing), bytes);
      } else {
        noRoom =
            "its share is more than its cache of %s can hold"
                .formatted(Sizes.rounded(store.capacityBytes()));
      }
    }
  }

  private long requestBytes() {
    long bandwidth = batch.getPass().getBandwidth();
    long most = bandwidth == 0 ? Long.MAX_VALUE : bandwidth / REQUESTS_PER_SECOND;
    return Math.max(1, Math.min(preloader.fetchBytes(), most) / pageBytes) * pageBytes;
  }

  /** Those that are not missing become the pass's own. */
  private List<ByteRange> missingPages(KnownObject version, ByteRange pages) {
    List<ByteRange> missing = new ArrayList<>();
    for (long offset = pages.start(); offset < pages.end(); offset += pageBytes) {
      Page page = batch.getPass().getCheckCached() ? store.get(version.stored(), offset) : null;
      if (page != null) {
        try {
          page.prepare(); // Drops it if it is damaged.
        } finally {
          page.release();
        }
      }
      if (!pass.pages.addIfCached(version.stored(), offset)) {
        missing.add(new ByteRange(offset, Math.min(offset + pageBytes, pages.end())));
      }
    }
    return missing;
  }

  private void fetch(KnownObject version, List<ByteRange> missing)
      throws ReadException, InterruptedException {
    if (!preloader.fetch(
        version, new ByteRange(missing.getFirst().start(), missing.getLast().end()))) {
      noRoom = "its disks take no more pages: they have failed, or stalled readers hold them";
      return;
    }
    for (ByteRange page : missing) {
      pass.pages.addNew(version.stored(), page.start());
      loadedBytes.addAndGet(page.length());
    }
  }

  private void start(int index, Step step, long reservedBytes) throws InterruptedException {
    started.add(
        threads.start(
            () -> {
              try {
                runWithRetries(step);
              } catch (ReadException e) {
                failures.putIfAbsent(index, e);
              } catch (InterruptedException e) {
                throw new CancellationException("the worker is stopping");
              } finally {
                pass.release(reservedBytes);
              }
            }));
  }

  private static void runWithRetries(Step step) throws ReadException, InterruptedException {
    for (int attempt = 1; ; attempt++) {
      try {
        step.run();
        return;
      } catch (ReadException e) {
        if (e.reason() == Reason.NO_SUCH_MOUNT) {
          throw new CancellationException("the mount has changed");
        }
        if (attempt == MAX_ATTEMPTS || !TRANSIENT.contains(e.reason())) {
          throw e;
        }
      }
      Thread.sleep(RETRY_PAUSE.multipliedBy(attempt));
    }
  }

  private void requireWanted(BooleanSupplier cancelled) {
    if (cancelled.getAsBoolean() || pass.isClosed()) {
      throw new CancellationException("the batch is no longer wanted");
    }
  }
}
