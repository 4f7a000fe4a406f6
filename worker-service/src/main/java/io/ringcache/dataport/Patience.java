package io.ringcache.dataport;

import java.time.Duration;

/** Decides, from a look at a connection every so often, when it has had enough time. */
final class Patience {
  /** For a request's head to arrive, and for a new connection to begin one. */
  private static final Duration HEAD_LIMIT = Duration.ofSeconds(20);

  private static final int LOOKS_PER_HEAD_LIMIT = 2;

  private final long lookMillis;
  private final long idleMillis;
  private long lastProgress;
  private long stillMillis;
  private long headMillis;

  Patience(Duration idleTimeout) {
    idleMillis = idleTimeout.toMillis();
    lookMillis = Math.min(idleMillis, HEAD_LIMIT.toMillis()) / LOOKS_PER_HEAD_LIMIT;
  }

  long lookMillis() {
    return lookMillis;
  }

  /**
   * Records a look.
   *
   * @param progress changes whenever the client is sent or takes a byte
   * @param owesHead whether the client has begun a request, or has never made one
   */
  void look(long progress, boolean owesHead) {
    boolean still = progress == lastProgress;
    lastProgress = progress;
    stillMillis = still ? stillMillis + lookMillis : 0;
    headMillis = still && owesHead ? headMillis + lookMillis : 0;
  }

  /** The first look may come just after the head began, so it does not count. */
  boolean isHeadLate() {
    return headMillis > LOOKS_PER_HEAD_LIMIT * lookMillis;
  }

  boolean isIdle() {
    return stillMillis > idleMillis;
  }
}
