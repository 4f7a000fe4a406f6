package io.ringcache.membership;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StaggerTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void aSmallClusterWritesAtOnce() {
    assertThat(new Stagger(random).isDue(Stagger.MAX_PROMPT_WORKERS, 0)).isTrue();
  }

  @Test
  void aThousandWorkersWriteAtASteadyRate() {
    List<Stagger> all = Stream.generate(() -> new Stagger(random)).limit(1000).toList();
    long before = 0;
    for (int second = 0; second <= 25; second++) {
      long now = SECONDS.toNanos(second);
      long due = all.stream().filter(each -> each.isDue(1000, now)).count();
      assertThat(due - before).isLessThanOrEqualTo(second <= 5 ? 0 : 80);
      before = due;
    }
    assertThat(before).isEqualTo(1000);
  }

  @Test
  void eachWriteWaitsAgain() {
    Stagger stagger = new Stagger(random);
    assertThat(stagger.isDue(1000, 0)).isFalse();
    assertThat(stagger.isDue(1000, SECONDS.toNanos(25))).isTrue();
    stagger.reset();
    assertThat(stagger.isDue(1000, SECONDS.toNanos(26))).isFalse();
  }
}
