package io.ringcache.fill;

import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.EventLoop;
import io.ringcache.free.AppliedFrees;
import io.ringcache.metadata.KnownObject;
import io.ringcache.metadata.MetadataCache;
import io.ringcache.pagestore.PageStore;
import io.ringcache.pagestore.StoredObject;
import io.ringcache.ring.RingSettings;
import io.ringcache.routing.IoPool;
import io.ringcache.routing.Leg;
import io.ringcache.routing.LegSource;
import io.ringcache.routing.Origin;
import io.ringcache.routing.ReadSink;
import io.ringcache.routing.Snapshot;
import io.ringcache.routing.Transfer;
import io.ringcache.routing.UfsSource;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This worker's cache, as a source of legs. What it lacks, it fetches and keeps. */
public final class LocalSource implements LegSource {
  /** What the cache works with. */
  public record Resources(
      PageStore store,
      MetadataCache metadata,
      AppliedFrees frees,
      IoPool ufsPool,
      IoPool diskPool,
      ByteBufAllocator allocator,
      UfsBytes ufsBytes) {}

  final Resources resources;
  final Fills fills;
  final Lookups lookups;
  final ReadAhead readAhead;

  /** For files that changed too lately to be cached, or are being freed. */
  final LegSource uncached;

  final LegSource diskFallback;
  private final Supplier<RingSettings> settings;
  private final LongAdder work = new LongAdder();

  public LocalSource(Resources resources, Supplier<RingSettings> settings, LegSource diskFallback) {
    this.resources = resources;
    this.settings = settings;
    this.diskFallback = diskFallback;
    IoPool pool = resources.ufsPool();
    UfsBytes bytes = resources.ufsBytes();
    fills = new Fills(resources);
    lookups = new Lookups(resources.store(), resources.metadata(), fills, pool, bytes.miss());
    readAhead = new ReadAhead(fills, pool, bytes.readAhead());
    uncached = new UfsSource(pool, resources.allocator(), Origin.MISS, () -> {}, bytes.miss());
  }

  public ByteBufAllocator allocator() {
    return resources.allocator();
  }

  /** From now on, a miss asks these before the UFS. */
  public void setNeighbours(Neighbours neighbours) {
    fills.neighbours = neighbours;
  }

  public @Nullable Neighbours neighbours() {
    return fills.neighbours;
  }

  /** Rises with the reads served: by one for each, and by one more for each 64 KiB of it. */
  public long work() {
    return work.sum();
  }

  @Override
  public Transfer open(Leg leg, ReadSink sink) {
    // Until a leg is pinned, its range may reach far past the object's end.
    work.add(1 + (leg.pin() == null ? 0 : leg.range().length() >> 16));
    return resources.frees().isPendingFor(leg.object())
        ? uncached.open(leg, sink)
        : new LocalRead(this, geometry(), leg, sink);
  }

  @Override
  public void prefetch(Leg leg, EventLoop loop) {
    Snapshot pin = leg.pin();
    if (pin != null && pin.info().cacheable() && !resources.frees().isPendingFor(leg.object())) {
      Geometry geometry = geometry();
      readAhead.fetch(KnownObject.of(pin), geometry.pagesOf(leg.range()), geometry);
    }
  }

  /** The bytes of a version that this worker holds, in the stripes that pass the test. */
  public long cachedBytes(Snapshot snapshot, LongPredicate countsStripe) {
    StoredObject stored = KnownObject.of(snapshot).stored();
    Geometry geometry = geometry();
    long size = snapshot.info().size();
    long cached = 0;
    for (long start = 0; start < size; start += geometry.stripeBytes()) {
      if (countsStripe.test(start / geometry.stripeBytes())) {
        long end = Math.min(start + geometry.stripeBytes(), size);
        cached += resources.store().cachedBytes(stored, start, end, geometry.pageBytes());
      }
    }
    return cached;
  }

  Geometry geometry() {
    return Geometry.of(settings.get(), resources.store().capacityBytes());
  }
}
