package io.ringcache.client;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.ringcache.membership.ClusterView;
import io.ringcache.membership.WorkerStatus;
import io.ringcache.routing.ByteCounter;
import io.ringcache.routing.FallbackReason;
import io.ringcache.routing.Origin;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** What a client reports, apart from its own reads of a UFS, which it counts as a worker does. */
final class ClientMetrics implements AutoCloseable {
  private final MeterRegistry registry;
  private final ByteCounter hitBytes;
  private final ByteCounter missBytes;
  private final List<Counter> detours;
  private final List<Gauge> gauges = new ArrayList<>();

  ClientMetrics(MeterRegistry registry, Supplier<ClusterView> view) {
    this.registry = registry;
    hitBytes = readBytes(registry, "cache");
    missBytes = readBytes(registry, "ufs");
    detours =
        Arrays.stream(FallbackReason.values())
            .map(
                reason ->
                    Counter.builder("ringcache.client.detours")
                        .description("Reads that went through another worker than the owner")
                        .tag("reason", reason.name().toLowerCase(Locale.ROOT))
                        .register(registry))
            .toList();
    for (WorkerStatus status : WorkerStatus.values()) {
      gauges.add(
          Gauge.builder(
                  "ringcache.client.workers",
                  () -> view.get().workers().stream().filter(w -> w.status() == status).count())
              .description("The members of the ring, as this client sees it")
              .tag("status", status.name())
              .register(registry));
    }
  }

  private static ByteCounter readBytes(MeterRegistry registry, String source) {
    return new ByteCounter(
        registry,
        "ringcache.client.read.bytes",
        "Bytes received, by where the first byte of their response came from",
        "source",
        source);
  }

  void received(int bytes, Origin origin) {
    (origin == Origin.CACHE || origin == Origin.PEER ? hitBytes : missBytes).accept(bytes);
  }

  @SuppressWarnings("EnumOrdinal") // The list is made from the enum's values.
  void detoured(FallbackReason reason) {
    detours.get(reason.ordinal()).increment();
  }

  /** A gauge would keep the client alive, and hide the next one's. */
  @Override
  public void close() {
    gauges.forEach(registry::remove);
  }
}
