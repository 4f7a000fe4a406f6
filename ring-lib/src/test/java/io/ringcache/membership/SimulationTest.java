package io.ringcache.membership;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Membership and handoff under seeded schedules of faults, on a fake clock. {@link SimInvariants}
 * has the promises.
 *
 * <p>The properties {@code workers}, {@code processes}, {@code schedules} and {@code seed} choose a
 * run. With fewer processes than workers, the first stands for all the rest. Each schedule takes
 * the next seed, so a failure is replayed with the same sizes, its seed and one schedule.
 */
class SimulationTest {
  private static final long SEED = Long.getLong("seed", 1);

  @Test
  void everyScheduleKeepsThePromises() {
    int workers = Integer.getInteger("workers", 8);
    int processes = Integer.getInteger("processes", Math.min(workers, 8));
    int schedules = Integer.getInteger("schedules", 400);
    long began = System.nanoTime();

    Map<String, Long> counts = simulate(workers, processes, schedules);

    System.out.printf(
        "%d schedules of %d workers in %d processes took %.0f s%n",
        schedules, workers, processes, (System.nanoTime() - began) / 1e9);
    counts.forEach((what, times) -> System.out.printf("%,12d %s%n", times, what));
    if (schedules >= 100) {
      assertThat(counts)
          .as("what the schedules came upon")
          .containsKeys("misses found", "purges", "events in mid-handoff");
    }
  }

  @Test
  void aSeedReplaysAScheduleOfAThousandWorkers() {
    assertThat(simulate(1000, 5, 1)).isEqualTo(simulate(1000, 5, 1));
  }

  private static Map<String, Long> simulate(int workers, int processes, int schedules) {
    Map<String, Long> counts = new ConcurrentSkipListMap<>();
    LongStream.range(SEED, SEED + schedules)
        .parallel()
        .forEach(
            seed ->
                new SimSchedule(seed, workers, processes, what -> counts.merge(what, 1L, Long::sum))
                    .run());
    return counts;
  }
}
