package io.ringcache.process;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for things that send no signal, such as another process's probe. */
final class Polling {
  private static final long MIN_PAUSE_MILLIS = 2;
  private static final long MAX_PAUSE_MILLIS = 50;

  private Polling() {}

  /** Returns whether the condition came to hold within the limit. */
  static boolean await(Duration limit, BooleanSupplier condition) throws InterruptedException {
    long began = System.nanoTime();
    while (!condition.getAsBoolean()) {
      Duration waited = Duration.ofNanos(System.nanoTime() - began);
      if (waited.compareTo(limit) >= 0) {
        return false;
      }
      // A native service is up within milliseconds; a slow JVM should not be pestered.
      Thread.sleep(Math.clamp(waited.toMillis() / 10, MIN_PAUSE_MILLIS, MAX_PAUSE_MILLIS));
    }
    return true;
  }
}
