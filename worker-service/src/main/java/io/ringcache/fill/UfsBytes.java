package io.ringcache.fill;

import io.micrometer.core.instrument.MeterRegistry;
import io.ringcache.routing.ByteCounter;

/** What the UFS has sent this worker, by why it was asked. */
public record UfsBytes(
    ByteCounter miss, ByteCounter readAhead, ByteCounter load, ByteCounter fallback) {
  public static UfsBytes register(MeterRegistry registry) {
    return new UfsBytes(
        counter(registry, "miss"),
        counter(registry, "read_ahead"),
        counter(registry, "load"),
        counter(registry, "fallback"));
  }

  private static ByteCounter counter(MeterRegistry registry, String cause) {
    return new ByteCounter(
        registry, "ringcache.ufs.bytes", "Object bytes that the UFS sent", "cause", cause);
  }
}
