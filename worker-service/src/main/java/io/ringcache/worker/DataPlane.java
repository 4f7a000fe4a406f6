package io.ringcache.worker;

import io.micrometer.core.instrument.MeterRegistry;
import io.netty.buffer.ByteBufAllocator;
import io.ringcache.dataport.Access;
import io.ringcache.dataport.DataPort;
import io.ringcache.dataport.Requests;
import io.ringcache.fill.LocalSource;
import io.ringcache.fill.UfsBytes;
import io.ringcache.free.AppliedFrees;
import io.ringcache.http.Buffers;
import io.ringcache.membership.ClusterView;
import io.ringcache.metadata.MetadataCache;
import io.ringcache.mount.MountTable;
import io.ringcache.pagestore.PageStore;
import io.ringcache.peer.Peers;
import io.ringcache.routing.FallbackReason;
import io.ringcache.routing.IoPool;
import io.ringcache.routing.LegSource;
import io.ringcache.routing.Router;
import io.ringcache.routing.UfsSource;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;

/** All that serves reads. It needs a view of the cluster, and neither etcd nor Quarkus. */
final class DataPlane implements AutoCloseable {
  private static final int DISK_THREADS = 32;
  private static final int METADATA_SHARE_OF_HEAP = 16;

  record Options(InetSocketAddress address, Access access, Duration metadataTtl, int ufsThreads) {}

  private final IoPool ufsPool;
  private final IoPool diskPool = new IoPool("disks", DISK_THREADS);
  private final Peers peers;
  private final AppliedFrees frees;
  private final LocalSource cache;
  private final DataPort port;

  DataPlane(
      Options options,
      UUID self,
      Supplier<ClusterView> view,
      MountTable mounts,
      PageStore store,
      MeterRegistry registry)
      throws IOException {
    ByteBufAllocator allocator = Buffers.newAllocator();
    ufsPool = new IoPool("UFS", options.ufsThreads());
    peers = new Peers(options.access().asCaller(), allocator);
    UfsBytes ufsBytes = UfsBytes.register(registry);
    long metadataBytes = Runtime.getRuntime().maxMemory() / METADATA_SHARE_OF_HEAP;
    var metadata = new MetadataCache(options.metadataTtl(), metadataBytes, System::nanoTime);
    Function<FallbackReason, LegSource> fallbacks =
        UfsSource.fallbacks(ufsPool, allocator, registry, ufsBytes.fallback());
    frees = new AppliedFrees(store, metadata);
    var resources =
        new LocalSource.Resources(store, metadata, frees, ufsPool, diskPool, allocator, ufsBytes);
    cache =
        new LocalSource(
            resources, () -> view.get().settings(), fallbacks.apply(FallbackReason.DISK_ERROR));
    Router router =
        new Router(
            view,
            owner -> owner.id().equals(self) ? cache : peers.source(owner),
            fallbacks,
            metadata);
    var backend = new Requests.Backend(self, view, mounts, router, cache, resources);
    port =
        new DataPort(
            options.address(), new Requests(backend, options.access(), registry), allocator);
  }

  DataPort port() {
    return port;
  }

  AppliedFrees frees() {
    return frees;
  }

  LocalSource cache() {
    return cache;
  }

  Peers peers() {
    return peers;
  }

  @Override
  public void close() {
    port.close();
    frees.close();
    ufsPool.close();
    diskPool.close();
  }
}
