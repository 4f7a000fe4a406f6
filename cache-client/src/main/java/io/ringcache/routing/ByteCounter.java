package io.ringcache.routing;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.LongConsumer;

/** One series of a counter of bytes. */
public final class ByteCounter implements LongConsumer {
  private final Counter counter;

  public ByteCounter(
      MeterRegistry registry, String name, String description, String label, String value) {
    counter = Counter.builder(name).description(description).tag(label, value).register(registry);
  }

  @Override
  public void accept(long bytes) {
    counter.increment((double) bytes);
  }
}
