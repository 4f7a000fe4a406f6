package io.ringcache.faults;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.client.CacheClient;
import io.ringcache.harness.Sandbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/** Readers and a writer at work, faults from a seed, and a verdict. */
record Campaign(Sandbox sandbox, long seed, Set<Trouble> troubles) {
  private static final int READERS = 16;
  private static final int ROAMING_READERS = 4;
  private static final int SHOWN_VIOLATIONS = 20;

  /** Goes on until there have been so many faults and so many reads, or a violation. */
  void run(int faults, long reads) throws Exception {
    System.out.println("The campaign's seed is " + seed);
    // By default the JDK keeps five connections to a server, and opens one a read beyond that.
    System.setProperty("http.maxConnections", "" + READERS);
    Random seeds = new Random(seed);
    Scene scene = new Scene(sandbox, seeds, !Trouble.portable().containsAll(troubles));
    Checker checker = new Checker();
    Nemesis nemesis = new Nemesis(scene, checker, troubles, new Random(seeds.nextLong()));
    CacheClient client =
        sandbox.own(
            CacheClient.builder(
                    scene.workers.stream()
                        .map(node -> node.service().endpoint().toString())
                        .toArray(String[]::new))
                .connect());

    AtomicBoolean over = new AtomicBoolean();
    List<Future<?>> actors = new ArrayList<>();
    try (var threads = Executors.newScheduledThreadPool(READERS + 1)) {
      for (int i = 0; i < READERS; i++) {
        Reader reader = new Reader(scene, client, checker, new Random(seeds.nextLong()));
        // Those that roam soon all wait on a fault. Those that dwell keep reading round it.
        Duration stay = i < ROAMING_READERS ? Duration.ZERO : Duration.ofMillis(300);
        actors.add(
            threads.submit(
                () -> {
                  while (!over.get()) {
                    reader.readFor(stay);
                  }
                }));
      }
      Random changes = new Random(seeds.nextLong());
      var unused =
          threads.scheduleWithFixedDelay(() -> scene.changeAnObject(changes), 0, 40, MILLISECONDS);
      try {
        while ((nemesis.count() < faults || checker.checked.sum() < reads)
            && checker.violations.isEmpty()
            && actors.stream().noneMatch(Future::isDone)) {
          nemesis.round();
          System.out.printf(
              "%,d faults and %,d reads so far%n", nemesis.count(), checker.checked.sum());
        }
      } finally {
        over.set(true);
      }
    }
    for (Future<?> actor : actors) {
      actor.get();
    }

    System.out.printf(
        "%,d faults, %,d checked reads, of which %,d failed as they may, and %d violations. %s%n",
        nemesis.count(),
        checker.checked.sum(),
        checker.excused.sum(),
        checker.violations.size(),
        nemesis.applied);
    assertThat(checker.violations.stream().limit(SHOWN_VIOLATIONS))
        .as("violations with seed %d", seed)
        .isEmpty();
    scene.awaitSettled();
  }
}
