package io.ringcache.load;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.Status;
import io.ringcache.control.v1.Batch;
import io.ringcache.control.v1.BatchResult;
import io.ringcache.control.v1.FreeNumber;
import io.ringcache.control.v1.FreeResult;
import io.ringcache.control.v1.Pass;
import io.ringcache.control.v1.PassState;
import io.ringcache.fill.LocalSource;
import io.ringcache.fill.Preloader;
import io.ringcache.free.AppliedFrees;
import io.ringcache.membership.Frees.Free;
import io.ringcache.mount.Mount;
import io.ringcache.mount.MountTable;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.BooleanSupplier;

/** Does what the coordinator asks of this worker for jobs. No call blocks its caller. */
public final class Loader implements AutoCloseable {
  private static final int MAX_CALLS = 128;

  /** A coordinator that is killed ends no pass, so the longest unused are let go. */
  private static final int MAX_PASSES = 32;

  private static final int FREE_LIMIT_MINUTES = 10;

  private final UUID self;
  private final MountTable mounts;
  private final Preloader preloader;
  private final AppliedFrees frees;
  private final FetchThreads fetchThreads;
  private final SequencedMap<String, PassOnWorker> passes = new LinkedHashMap<>();
  private final ExecutorService calls =
      new ThreadPoolExecutor(
          0,
          MAX_CALLS,
          30,
          SECONDS,
          new SynchronousQueue<>(),
          Thread.ofPlatform().name("batch-", 0).daemon().factory());

  /** Loads leave a quarter of the UFS's threads to reads, even before they yield. */
  public Loader(UUID self, MountTable mounts, LocalSource cache, int ufsThreads) {
    this.self = self;
    this.mounts = mounts;
    preloader = new Preloader(cache);
    frees = preloader.resources().frees();
    fetchThreads = new FetchThreads(Math.max(1, ufsThreads * 3 / 4));
  }

  CompletableFuture<PassState> begin(Pass pass) {
    return CompletableFuture.supplyAsync(
        () -> {
          Mount mount = mountOf(pass);
          if (pass.getNumber() == 1 && !mount.immutable()) {
            // Otherwise reads could stay with a version older than the one that is loaded.
            Free path = Free.of(0, mount.location(pass.getKey()));
            preloader.resources().metadata().forgetAll(path::covers);
          }
          return open(pass, true).state();
        },
        calls);
  }

  CompletableFuture<BatchResult> load(Batch batch, BooleanSupplier cancelled) {
    return afterKnownFrees()
        .thenApplyAsync(
            applied -> {
              Mount mount = mountOf(batch.getPass());
              try {
                return new BatchLoad(preloader, fetchThreads, open(batch.getPass(), false), batch)
                    .run(mount, cancelled);
              } catch (InterruptedException e) {
                throw new CancellationException("the worker is stopping");
              }
            },
            calls);
  }

  CompletableFuture<PassState> end(Pass pass) {
    requireSelf(pass.getWorkerId());
    return afterKnownFrees().thenApplyAsync(applied -> remove(pass), calls);
  }

  CompletableFuture<FreeResult> awaitFree(FreeNumber free) {
    requireSelf(free.getWorkerId());
    return frees
        .whenApplied(free.getNumber())
        .orTimeout(FREE_LIMIT_MINUTES, MINUTES)
        .thenApply(
            applied ->
                FreeResult.newBuilder()
                    .setDroppedBytes(frees.droppedBytes(free.getNumber()))
                    .build());
  }

  private CompletableFuture<Long> afterKnownFrees() {
    return frees.whenApplied(frees.heard()).orTimeout(FREE_LIMIT_MINUTES, MINUTES);
  }

  private synchronized PassOnWorker open(Pass pass, boolean fromItsStart) {
    PassOnWorker known = passes.get(nameOf(pass));
    PassOnWorker open =
        known != null
            ? known
            : new PassOnWorker(preloader.resources().store(), pass.getBandwidth(), fromItsStart);
    passes.putLast(nameOf(pass), open);
    if (passes.size() > MAX_PASSES) {
      passes.pollFirstEntry().getValue().close();
    }
    return open;
  }

  private synchronized PassState remove(Pass pass) {
    try (PassOnWorker ended = passes.remove(nameOf(pass))) {
      return ended == null ? PassState.getDefaultInstance() : ended.state();
    }
  }

  private static String nameOf(Pass pass) {
    return pass.getRunId() + "/" + pass.getNumber();
  }

  private Mount mountOf(Pass pass) {
    requireSelf(pass.getWorkerId());
    Mount mount = mounts.find(pass.getMount());
    if (mount == null || !mount.location("").equals(pass.getRoot())) {
      throw Status.UNAVAILABLE.withDescription("it does not have the mount").asRuntimeException();
    }
    return mount;
  }

  private void requireSelf(String workerId) {
    if (!self.toString().equals(workerId)) {
      throw Status.UNAVAILABLE
          .withDescription("another worker has its address")
          .asRuntimeException();
    }
  }

  @Override
  public synchronized void close() {
    passes.values().forEach(PassOnWorker::close);
    calls.shutdown();
    fetchThreads.close();
  }
}
