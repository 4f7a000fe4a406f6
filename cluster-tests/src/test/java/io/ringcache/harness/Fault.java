package io.ringcache.harness;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;

/** What {@link CountingS3} does wrong when it is asked for an object. */
public sealed interface Fault {
  /** Answers with an S3 error, such as 503 {@code SlowDown}. */
  record Status(int status, String code) implements Fault {}

  /** Waits before each answer. */
  record Latency(Duration delay) implements Fault {}

  /** Hangs up instead of sending the byte at this offset of the object, or any after it. */
  record CutAt(long offset) implements Fault {}

  /** Holds back the byte at this offset of the object, and all after it, until it is released. */
  record StallAt(long offset, CountDownLatch released) implements Fault {
    public StallAt(long offset) {
      this(offset, new CountDownLatch(1));
    }

    public void release() {
      released.countDown();
    }
  }

  /** Answers 200 with the whole object, whatever range was asked for. */
  record IgnoreRange() implements Fault {}

  /** Sends the current version, whatever {@code If-Match} says. */
  record IgnoreCondition() implements Fault {}
}
