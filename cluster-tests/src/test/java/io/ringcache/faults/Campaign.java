package io.ringcache.faults;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.client.CacheClient;
import io.ringcache.harness.Sandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/** Readers and a writer at work, faults from a seed, and a verdict. */
record Campaign(Sandbox sandbox, long seed) {
  private static final int READERS = 8;
  private static final int SHOWN_VIOLATIONS = 20;

  /** Goes on until there have been so many faults and so many reads, or a violation. */
  void run(int faults, long reads) throws Exception {
    System.out.println("The campaign's seed is " + seed);
    Random seeds = new Random(seed);
    Scene scene = new Scene(sandbox, seeds);
    Checker checker = new Checker();
    Nemesis nemesis = new Nemesis(scene, new Random(seeds.nextLong()));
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
        actors.add(
            threads.submit(
                () -> {
                  while (!over.get()) {
                    reader.readOnce();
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
