package io.ringcache.coordinator;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.ringcache.config.ConfigException;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** How many workers there should be. Each scrape reads it again, so scaling needs no restart. */
final class ExpectedWorkers {
  private final Supplier<Settings> reload;
  private volatile int last;

  private ExpectedWorkers(int first, Supplier<Settings> reload) {
    this.reload = reload;
    last = first;
  }

  /** There is no gauge unless the property is set at the start. */
  static void register(MeterRegistry meters, Settings settings, Supplier<Settings> reload) {
    settings
        .get(Keys.EXPECTED_WORKERS)
        .map(first -> new ExpectedWorkers(first, reload))
        .ifPresent(
            expected ->
                Gauge.builder("ringcache.workers.expected", expected::current)
                    .description("How many workers there should be")
                    .register(meters));
  }

  private int current() {
    try {
      reload.get().get(Keys.EXPECTED_WORKERS).ifPresent(count -> last = count);
    } catch (ConfigException e) {
      LoggerFactory.getLogger(ExpectedWorkers.class).debug("Keeping {}: {}", last, e.getMessage());
    }
    return last;
  }
}
