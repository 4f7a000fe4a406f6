package io.ringcache.handoff;

import io.grpc.StatusRuntimeException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.buffer.ByteBufAllocator;
import io.ringcache.control.ControlClient;
import io.ringcache.control.handoff.v1.OfferReply;
import io.ringcache.control.handoff.v1.OfferRequest;
import io.ringcache.control.handoff.v1.PageFlags;
import io.ringcache.control.handoff.v1.PageList;
import io.ringcache.control.handoff.v1.WorkerForecast;
import io.ringcache.control.handoff.v1.WorkerProgress;
import io.ringcache.fill.Neighbours;
import io.ringcache.free.AppliedFrees;
import io.ringcache.membership.ClusterState;
import io.ringcache.membership.ClusterView;
import io.ringcache.membership.Custody;
import io.ringcache.membership.Worker;
import io.ringcache.metadata.KnownObject;
import io.ringcache.object.ReadException;
import io.ringcache.pagestore.PageStore;
import io.ringcache.pagestore.StoredObject;
import io.ringcache.peer.Peers;
import io.ringcache.routing.IoPool;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** One worker's part in handoff: it gives, it takes, and on a miss it asks who held the page. */
public final class Handoff implements Neighbours, AutoCloseable {
  /**
   * What handoff works with.
   *
   * @param bytesPerSecond the most to give, or 0 for no limit
   */
  public record Parts(
      UUID self,
      Supplier<ClusterState> state,
      Custody custody,
      PageStore store,
      AppliedFrees frees,
      Peers peers,
      ByteBufAllocator allocator,
      ControlClient control,
      long bytesPerSecond) {}

  private final Parts parts;
  private final Backlog backlog;
  private final Copier copier;
  private final Taker taker;
  private final Thread giver;

  private final IoPool forecasts = new IoPool("forecasts", 1);

  /** {@code reads} rises as this worker serves reads. */
  public Handoff(Parts parts, LongSupplier reads, MeterRegistry meters) {
    this.parts = parts;
    backlog = new Backlog(parts.store());
    Pace pace = new Pace(reads, System::nanoTime);
    copier =
        new Copier(
            parts,
            Counter.builder("ringcache.handoff.bytes")
                .description("Bytes of pages that this worker took over from others")
                .register(meters));
    taker = new Taker(parts, backlog, pace, copier);
    giver = Thread.ofPlatform().daemon().name("giver").start(new Giver(parts, backlog, pace));
    Gauge.builder("ringcache.handoff.pending.bytes", backlog::pendingBytes)
        .description("Bytes of pages that this worker has still to offer to their owners")
        .register(meters);
    Gauge.builder("ringcache.handoff.pending", () -> parts.custody().isPending() ? 1 : 0)
        .description("1 from a change of the ring until this worker's pages are all in place")
        .register(meters);
  }

  /** Call it after each change of the cluster. */
  public void follow(ClusterState state) {
    backlog.clusterChanged(state.view());
  }

  @Override
  public boolean mayHold(long locationHash, long offset) {
    return !parts.custody().holders().of(locationHash, offset).isEmpty();
  }

  @Override
  public boolean bring(KnownObject object, long offset, ByteBuffer scratch) {
    boolean keeps = owns(object, offset);
    return parts.custody().holders().of(object.locationHash(), offset).stream()
        .anyMatch(
            holder ->
                copier.copy(holder, object.stored(), offset, keeps, scratch)
                    == Copier.Outcome.STORED);
  }

  @Override
  public void stored(KnownObject object, long offset) {
    if (!owns(object, offset)) {
      backlog.requestPass();
    }
  }

  private boolean owns(KnownObject object, long offset) {
    Worker owner = parts.state().get().view().ownerAt(object.locationHash(), offset);
    return owner != null && owner.id().equals(parts.self());
  }

  @Override
  public void gave(StoredObject object, long offset, int length) {
    backlog.gave(object, offset, length);
  }

  CompletableFuture<OfferReply> offered(OfferRequest offer) {
    return taker.offered(offer);
  }

  PageFlags compare(PageList pages) {
    return Forecaster.compare(parts.store(), pages);
  }

  CompletableFuture<WorkerForecast> forecast(byte[] ring) {
    return forecasts.submit(
        () -> {
          try {
            return new Forecaster(parts, ClusterView.fromAnnouncement(ring)).forecast();
          } catch (IOException | StatusRuntimeException e) {
            throw new ReadException(ReadException.Reason.PEER_FAILED, e.toString(), e);
          }
        });
  }

  WorkerProgress progress() {
    // The layout is read first: a worker is pending under a ring before it shows that ring.
    return WorkerProgress.newBuilder()
        .setLayout(parts.state().get().view().layout())
        .setPending(parts.custody().isPending())
        .setWorkerId(parts.self().toString())
        .setCachedBytes(parts.store().usedBytes())
        .setPendingBytes(backlog.pendingBytes())
        .setObstacle(backlog.obstacle())
        .build();
  }

  @Override
  public void close() {
    giver.interrupt();
    taker.close();
    forecasts.close();
    copier.close();
  }
}
