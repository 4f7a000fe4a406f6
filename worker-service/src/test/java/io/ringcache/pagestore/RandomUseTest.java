package io.ringcache.pagestore;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RandomUseTest extends StoreFixture {
  /** Low numbers are drawn more often, so that some pages are worth keeping. */
  private static Sample draw(SplittableRandom random) {
    int number = random.nextInt(1 + random.nextInt(1500));
    int length = new SplittableRandom(number).nextInt(number % 20 == 0 ? 150_000 : 8_000);
    return new Sample("object" + number / 6, "v" + number % 2, (long) (number % 3) * MIB, length);
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3})
  void pagesLeaveOnlyByEvictionAndAreAlwaysRight(long seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    open(2 * MIB, MIB);
    Set<Sample> model = new HashSet<>();
    Deque<Map.Entry<Sample, Page>> held = new ArrayDeque<>();
    for (int step = 0; step < 4000; step++) {
      Sample sample = draw(random);
      long evictedBefore = store.evictedBytes();
      int action = random.nextInt(1000);
      if (action < 450) {
        assertThat(put(sample)).isTrue();
        model.add(sample);
      } else if (action < 960) {
        assertThat(read(sample)).isEqualTo(model.contains(sample));
      } else if (action < 980 && model.contains(sample)) {
        held.add(Map.entry(sample, get(sample)));
      } else if (action < 995) {
        store.scrub();
        checkInvariants();
      } else {
        releaseAllBut(0, held);
        open(2 * MIB, MIB);
        evictedBefore = 0;
      }
      releaseAllBut(3, held);
      List<Sample> gone = store.evictedBytes() == evictedBefore ? List.of() : missing(model);
      assertThat(gone.stream().mapToLong(Sample::length).sum())
          .isEqualTo(store.evictedBytes() - evictedBefore);
      gone.forEach(model::remove);
      assertThat(store.usedBytes()).isEqualTo(model.stream().mapToLong(Sample::length).sum());
    }
    releaseAllBut(0, held);
    assertThat(store.corruptPages()).isZero();
  }

  private List<Sample> missing(Set<Sample> model) {
    return model.stream().filter(sample -> !has(sample)).toList();
  }

  private static void releaseAllBut(int count, Deque<Map.Entry<Sample, Page>> held)
      throws IOException {
    while (held.size() > count) {
      Map.Entry<Sample, Page> oldest = held.removeFirst();
      assertHolds(oldest.getValue(), oldest.getKey());
      oldest.getValue().release();
    }
  }

  @Test
  void readersWritersAndTheScrubRaceWithEviction() throws Exception {
    open(2 * MIB, MIB);
    List<Callable<Integer>> users =
        IntStream.range(0, 6).<Callable<Integer>>mapToObj(seed -> () -> use(seed)).toList();
    try (ExecutorService threads = Executors.newFixedThreadPool(users.size())) {
      for (Future<Integer> hits : threads.invokeAll(users)) {
        assertThat(hits.get()).isGreaterThan(500);
      }
    }
    assertThat(store.evictedBytes()).isGreaterThan(store.capacityBytes());
    assertThat(store.corruptPages()).isZero();
  }

  private int use(long seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    int hits = 0;
    for (int step = 0; step < 4000; step++) {
      Sample sample = draw(random);
      if (read(sample)) {
        hits++;
      } else {
        put(sample);
      }
      if (step % 200 == 0) {
        store.scrub();
      }
      assertThat(store.diskBytes()).isLessThanOrEqualTo(store.capacityBytes());
    }
    return hits;
  }

  @Test
  void aPageStaysVisibleWhileTheIndexGrows() throws Exception {
    open(256 * MIB);
    StoredObject watched = Sample.of("watched", 1).object();
    put(Sample.of("watched", 1));
    AtomicBoolean done = new AtomicBoolean();
    try (ExecutorService thread = Executors.newSingleThreadExecutor()) {
      Future<Boolean> alwaysThere =
          thread.submit(
              () -> {
                while (!done.get()) {
                  if (!store.contains(watched, 0)) {
                    return false;
                  }
                }
                return true;
              });
      try {
        IntStream.range(0, 30_000).forEach(i -> put(Sample.of(i, 1)));
      } finally {
        done.set(true);
      }
      assertThat(alwaysThere.get()).isTrue();
    }
    assertThat(store.usedBytes()).isEqualTo(30_001);
  }
}
