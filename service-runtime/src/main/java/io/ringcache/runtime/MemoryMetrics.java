package io.ringcache.runtime;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Memory as both runtimes can tell it. A native binary lacks most of the JVM's metrics. */
final class MemoryMetrics {
  private static final Path STATUS = Path.of("/proc/self/status");

  private MemoryMetrics() {}

  static void register(MeterRegistry meters) {
    Runtime runtime = Runtime.getRuntime();
    register(meters, "heap", () -> runtime.totalMemory() - runtime.freeMemory());
    register(meters, "heap_limit", runtime::maxMemory);
    register(meters, "anonymous", MemoryMetrics::anonymousBytes);
  }

  private static void register(MeterRegistry meters, String kind, Supplier<Number> bytes) {
    Gauge.builder("ringcache.memory.bytes", bytes)
        .description("The heap in use, its limit, and all resident memory that no file backs")
        .tag("kind", kind)
        .register(meters);
  }

  private static double anonymousBytes() {
    try {
      Matcher line = Pattern.compile("RssAnon:\\s+(\\d+) kB").matcher(Files.readString(STATUS));
      return line.find() ? 1024 * Double.parseDouble(line.group(1)) : Double.NaN;
    } catch (IOException notLinux) {
      return Double.NaN;
    }
  }
}
