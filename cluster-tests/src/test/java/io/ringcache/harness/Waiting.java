package io.ringcache.harness;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Bounded waits: {@code Waiting.await("all are ready").until(() -> ...)}. */
public final class Waiting {
  /** Long enough for a JVM to start on a busy machine. */
  public static final Duration USUAL_LIMIT = Duration.ofSeconds(90);

  private Waiting() {}

  public static ConditionFactory await(String what) {
    return upTo(USUAL_LIMIT, what);
  }

  public static ConditionFactory upTo(Duration limit, String what) {
    return Awaitility.await(what)
        .atMost(limit)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .dontCatchUncaughtExceptions();
  }
}
