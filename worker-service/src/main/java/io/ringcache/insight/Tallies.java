package io.ringcache.insight;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.ringcache.control.insight.v1.CachedBytes;
import io.ringcache.control.insight.v1.StripesOfVersion;
import io.ringcache.control.insight.v1.Traffic;
import io.ringcache.membership.ClusterView;
import io.ringcache.pagestore.PageStore;
import io.ringcache.pagestore.StoredObject;
import java.util.function.Supplier;

/** What a worker has served and what it holds, for the ring page. */
public final class Tallies {
  private final MeterRegistry meters;
  private final PageStore store;
  private final Supplier<ClusterView> view;
  private final long startNanos = System.nanoTime();

  public Tallies(MeterRegistry meters, PageStore store, Supplier<ClusterView> view) {
    this.meters = meters;
    this.store = store;
    this.view = view;
  }

  Traffic traffic() {
    long hitBytes = readBytes("cache") + readBytes("peer");
    return Traffic.newBuilder()
        .setHitBytes(hitBytes)
        .setReadBytes(hitBytes + readBytes("ufs"))
        .setFallbacks(total("ringcache.ufs.fallback"))
        .setUptimeMillis((System.nanoTime() - startNanos) / 1_000_000)
        .build();
  }

  private long readBytes(String source) {
    return total("ringcache.read.bytes", "source", source);
  }

  private long total(String name, String... tags) {
    return (long) meters.get(name).tags(tags).counters().stream().mapToDouble(Counter::count).sum();
  }

  CachedBytes cached(StripesOfVersion stripes) {
    StoredObject version =
        StoredObject.of(stripes.getLocation(), stripes.getEtag(), stripes.getObjectSize());
    int pageBytes = view.get().settings().pageBytes();
    CachedBytes.Builder result = CachedBytes.newBuilder();
    for (long start : stripes.getOffsetsList()) {
      long end = Math.min(start + stripes.getStripeBytes(), version.size());
      result.addBytes(store.cachedBytes(version, start, end, pageBytes));
    }
    return result.build();
  }
}
