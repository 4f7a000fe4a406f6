package io.ringcache.routing;

import io.netty.channel.EventLoop;
import io.ringcache.membership.ClusterView;
import io.ringcache.membership.Worker;
import io.ringcache.membership.WorkerStatus;
import io.ringcache.object.ByteRange;
import io.ringcache.object.RangeSpec;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads any range of any object from the cluster, for workers and Java clients alike. */
public final class Router {
  private final Supplier<ClusterView> view;
  private final Function<Worker, LegSource> workers;
  private final Function<FallbackReason, LegSource> fallbacks;
  private final SnapshotCache snapshots;

  /**
   * None of the functions may block: they are called on event loops.
   *
   * @param workers how to read from an ONLINE worker
   * @param fallbacks where to read when the owner cannot serve
   */
  public Router(
      Supplier<ClusterView> view,
      Function<Worker, LegSource> workers,
      Function<FallbackReason, LegSource> fallbacks,
      SnapshotCache snapshots) {
    this.view = view;
    this.workers = workers;
    this.fallbacks = fallbacks;
    this.snapshots = snapshots;
  }

  /** Prepares a read of the current version. It does nothing until it is resumed. */
  public Transfer open(ObjectRef object, RangeSpec range, boolean revalidate, ReadSink sink) {
    return new RoutedRead(this, object, range, null, revalidate, sink);
  }

  /** Prepares a read of one version, which fails as {@code CHANGED} if that is not to be had. */
  public Transfer open(Snapshot pin, ByteRange range, ReadSink sink) {
    return new RoutedRead(this, pin.object(), new RangeSpec.Span(range), pin, false, sink);
  }

  /** Finds the current version. The result completes on the loop; any thread may ask. */
  public CompletableFuture<Snapshot> stat(ObjectRef object, boolean revalidate, EventLoop loop) {
    SnapshotSink sink = new SnapshotSink(loop);
    loop.execute(open(object, RangeSpec.NONE, revalidate, sink)::resume);
    return sink.snapshot();
  }

  ClusterView view() {
    return view.get();
  }

  SnapshotCache snapshots() {
    return snapshots;
  }

  LegSource sourceOf(ClusterView current, long locationHash, long stripe) {
    Worker owner = current.owner(locationHash, stripe);
    if (owner == null) {
      return fallback(FallbackReason.NO_WORKERS);
    }
    return owner.status() == WorkerStatus.OFFLINE
        ? fallback(FallbackReason.OWNER_OFFLINE)
        : workers.apply(owner);
  }

  LegSource fallback(FallbackReason reason) {
    return fallbacks.apply(reason);
  }
}
