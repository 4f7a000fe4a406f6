package io.ringcache.client;

import io.micrometer.core.instrument.MeterRegistry;
import io.ringcache.membership.Worker;
import io.ringcache.mount.MountedKey;
import io.ringcache.object.ByteRange;
import io.ringcache.object.RangeSpec;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.ring.Placement;
import io.ringcache.routing.FallbackReason;
import io.ringcache.routing.IoPool;
import io.ringcache.routing.Leg;
import io.ringcache.routing.LegSource;
import io.ringcache.routing.ObjectRef;
import io.ringcache.routing.ReadSink;
import io.ringcache.routing.Router;
import io.ringcache.routing.Snapshot;
import io.ringcache.routing.SnapshotCache;
import io.ringcache.routing.Transfer;
import io.ringcache.routing.UfsSource;
import java.io.IOException;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Set;
import java.util.function.Function;

/** The workers' own router, with a client's ways round an owner that is down. */
final class Reads implements AutoCloseable {
  private static final int UFS_THREADS = 32;

  private final Connections connections;
  private final ClusterFollower cluster;
  private final Set<String> mountsWithUfsAccess;
  private final ClientMetrics metrics;
  private final IoPool ufsPool = new IoPool("UFS", UFS_THREADS);
  private final Function<FallbackReason, LegSource> ufs;
  private final Router router;

  Reads(
      Connections connections,
      ClusterFollower cluster,
      Set<String> mountsWithUfsAccess,
      MeterRegistry registry) {
    this.connections = connections;
    this.cluster = cluster;
    this.mountsWithUfsAccess = mountsWithUfsAccess;
    metrics = new ClientMetrics(registry, cluster::view);
    ufs = UfsSource.fallbacks(ufsPool, connections.allocator(), registry, bytes -> {});
    router =
        new Router(
            cluster::view,
            connections.peers()::source,
            reason -> (leg, sink) -> fallBack(reason, leg, sink),
            SnapshotCache.NONE);
  }

  Snapshot stat(MountedKey path) throws IOException {
    ObjectRef object = objectAt(path);
    return connections.await(loop -> router.stat(object, false, loop));
  }

  ObjectStream whole(MountedKey path) throws IOException {
    ObjectRef object = objectAt(path);
    ObjectStream stream = stream(sink -> router.open(object, RangeSpec.WHOLE, false, sink));
    if (stream.info().size() > 0) {
      return stream;
    }
    // A range of an empty object is answered by an error, whose headers are not the object's.
    stream.close();
    Snapshot version = stat(path);
    return pinned(version, new ByteRange(0, version.info().size()));
  }

  ObjectStream pinned(Snapshot version, ByteRange range) throws IOException {
    return stream(sink -> router.open(version, range, sink));
  }

  private ObjectStream stream(Function<ReadSink, Transfer> opener) throws IOException {
    Inbox inbox = new Inbox(connections, metrics);
    return new ObjectStream(inbox, inbox.start(opener).info());
  }

  private static ObjectRef objectAt(MountedKey path) throws ReadException {
    if (path.key().isEmpty()) {
      throw new ReadException(Reason.NOT_FOUND, path.path() + " is a mount, not an object.");
    }
    return new ObjectRef(path.mount(), path.key());
  }

  private Transfer fallBack(FallbackReason reason, Leg leg, ReadSink sink) {
    if (mountsWithUfsAccess.contains(leg.object().mount().name())) {
      return ufs.apply(reason).open(leg, sink);
    }
    metrics.detoured(reason);
    return new Detour(ownerLast(leg), leg, sink);
  }

  /** The owner is worth a last try: it may be the only worker, and may just have restarted. */
  private Iterator<LegSource> ownerLast(Leg leg) {
    var view = cluster.view();
    long stripe = leg.range().start() / view.settings().stripeBytes();
    Worker owner = view.owner(Placement.locationHash(leg.object().location()), stripe);
    Address last = owner == null ? null : Address.of(owner);
    return cluster.contacts().stream()
        .sorted(Comparator.comparing(worker -> worker.equals(last)))
        .map(worker -> connections.peers().source(worker.host(), worker.port()))
        .iterator();
  }

  @Override
  public void close() {
    ufsPool.close();
    metrics.close();
  }
}
