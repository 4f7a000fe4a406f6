package io.ringcache.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PaceTest {
  private static final long MILLI = 1_000_000;
  private long reads;
  private long now;
  private final Pace pace = new Pace(() -> reads, () -> now);

  private long restAfter(long workMillis, long readsMeanwhile) {
    now += pace.restNanos() + workMillis * MILLI;
    reads += readsMeanwhile;
    pace.worked(workMillis * MILLI);
    return pace.restNanos() / MILLI;
  }

  @Test
  void anIdleWorkerNeverRests() {
    assertThat(restAfter(100, 0)).isZero();
  }

  @Test
  void aBusyWorkerHandsOverATenthOfTheTime() {
    assertThat(restAfter(100, 50_000)).isEqualTo(900);
  }

  @Test
  void aTrickleOfReadsCostsLittle() {
    assertThat(restAfter(100, 1)).isLessThan(10);
  }

  @Test
  void oneLongStallIsNotMultiplied() {
    assertThat(restAfter(30_000, 10_000_000)).isEqualTo(5_000);
  }
}
