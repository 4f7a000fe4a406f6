package io.ringcache.insight;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.ringcache.pagestore.DiskCondition;
import io.ringcache.pagestore.PageStore;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The page store's metrics. Disks go by number, since no label may hold a path. */
public final class StoreMetrics {
  private StoreMetrics() {}

  public static void register(MeterRegistry meters, PageStore store, int folders) {
    Gauge.builder("ringcache.cache.used.bytes", store::usedBytes)
        .description("Bytes of cached pages")
        .register(meters);
    Gauge.builder("ringcache.cache.capacity.bytes", store::capacityBytes)
        .description("The most that the cache may take on disk")
        .register(meters);
    FunctionCounter.builder("ringcache.cache.evicted.bytes", store, s -> (double) s.evictedBytes())
        .description("Bytes of pages evicted to make room")
        .register(meters);
    FunctionCounter.builder("ringcache.cache.corrupt.pages", store, s -> (double) s.corruptPages())
        .description("Pages dropped because they failed their checksum or could not be read")
        .register(meters);

    IntStream.range(0, folders)
        .forEach(
            folder ->
                registerDisk(meters, Tags.of("disk", "" + folder), () -> store.condition(folder)));
  }

  private static void registerDisk(
      MeterRegistry meters, Tags disk, Supplier<DiskCondition> condition) {
    Gauge.builder("ringcache.disk.used.bytes", () -> condition.get().usedBytes())
        .description("What a cache folder's files take")
        .tags(disk)
        .register(meters);
    Gauge.builder("ringcache.disk.free.bytes", () -> condition.get().freeBytes())
        .description("What is free on a cache folder's disk")
        .tags(disk)
        .register(meters);
    Gauge.builder("ringcache.disk.failed", () -> condition.get().failure() == null ? 0 : 1)
        .description("1 if the last write to a cache folder failed")
        .tags(disk)
        .register(meters);
  }
}
