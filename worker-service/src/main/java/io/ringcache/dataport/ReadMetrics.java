package io.ringcache.dataport;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.ringcache.routing.ByteCounter;
import io.ringcache.routing.Origin;
import java.time.Duration;
import java.util.stream.LongStream;

/** What clients were given, and how long it took. Requests from other workers are left out. */
final class ReadMetrics {
  private final ByteCounter fromCache;
  private final ByteCounter fromPeers;
  private final ByteCounter fromUfs;
  private final Timer requests;

  ReadMetrics(MeterRegistry registry) {
    fromCache = bytesFrom(registry, "cache");
    fromPeers = bytesFrom(registry, "peer");
    fromUfs = bytesFrom(registry, "ufs");
    requests =
        Timer.builder("ringcache.request.duration")
            .description("From a client's request to the last byte of its answer being queued")
            .serviceLevelObjectives(
                LongStream.of(1, 5, 10, 25, 100, 250, 1000, 2500, 10_000, 25_000, 100_000, 600_000)
                    .mapToObj(tenthsOfAMilli -> Duration.ofNanos(tenthsOfAMilli * 100_000))
                    .toArray(Duration[]::new))
            .register(registry);
  }

  private static ByteCounter bytesFrom(MeterRegistry registry, String source) {
    return new ByteCounter(
        registry, "ringcache.read.bytes", "Object bytes sent to clients", "source", source);
  }

  void sent(Origin origin, int bytes) {
    ByteCounter counter =
        origin == Origin.CACHE ? fromCache : origin == Origin.PEER ? fromPeers : fromUfs;
    counter.accept(bytes);
  }

  void answered(long startNanos) {
    requests.record(System.nanoTime() - startNanos, NANOSECONDS);
  }
}
