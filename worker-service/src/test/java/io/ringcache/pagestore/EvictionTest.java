package io.ringcache.pagestore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EvictionTest extends StoreFixture {
  private static List<Sample> samples(String prefix, int count, int length) {
    return IntStream.range(0, count).mapToObj(i -> Sample.of(prefix + i, length)).toList();
  }

  @ParameterizedTest
  @CsvSource({"2, 1048576, 0.5", "4, 1048576, 0.75", "4, 1000, 0.75", "64, 100000, 0.85"})
  void staysWithinTheCapacityAndUsesMostOfIt(int capacityMib, int length, double share)
      throws IOException {
    long capacity = (long) capacityMib * MIB;
    open(capacity);
    List<Sample> samples = samples("", (int) (3 * capacity / length), length);
    for (Sample sample : samples) {
      assertThat(put(sample)).isTrue();
      assertThat(store.diskBytes()).isLessThanOrEqualTo(capacity);
    }
    assertThat(has(samples.getFirst())).isFalse();
    assertThat(read(samples.getLast())).isTrue();
    assertThat((double) store.usedBytes() / capacity).isGreaterThanOrEqualTo(share);
    assertThat(store.usedBytes() + store.evictedBytes()).isEqualTo((long) samples.size() * length);
  }

  /** With a stride of 1 whole segments are in use; with 5 their pages must be carried forward. */
  @ParameterizedTest
  @ValueSource(ints = {1, 5})
  void aScanDoesNotFlushOutPagesInUse(int stride) throws IOException {
    open(16 * MIB);
    List<Sample> first = samples("first", 200 * stride, 10_000);
    first.forEach(this::put);
    List<Sample> inUse = IntStream.range(0, 200).mapToObj(i -> first.get(i * stride)).toList();
    for (int round = 0; round < 20; round++) {
      for (Sample sample : inUse) {
        assertThat(read(sample)).as("round %d, %s", round, sample).isTrue();
      }
      samples("scan" + round + "-", 250, 10_000).forEach(this::put);
    }
    samples("last", 5000, 10_000).forEach(this::put);
    assertThat(inUse).as("pages that are no longer used").noneMatch(this::has);
  }

  @Test
  void takesNewPagesWhenAllAreInUse() throws IOException {
    open(4 * MIB);
    for (Sample sample : samples("", 1000, 10_000)) {
      assertThat(put(sample)).isTrue();
      readTwice(sample);
    }
  }

  @Test
  void slowReadersKeepTheirBytesAndCountAgainstTheCapacity() throws IOException {
    open(8 * MIB);
    List<Sample> stored = new ArrayList<>();
    List<Page> held = new ArrayList<>();
    for (Sample sample : samples("", 12, MIB)) {
      if (put(sample)) {
        stored.add(sample);
        held.add(get(sample));
      }
      checkInvariants();
    }
    assertThat(stored).hasSize(7);
    assertThat(stored.stream().filter(this::has)).as("not evicted in vain").hasSizeBetween(5, 6);
    for (int i = 0; i < held.size(); i++) {
      assertThat(held.get(i).prepare()).isTrue();
      assertHolds(held.get(i), stored.get(i));
      held.get(i).release();
    }
    assertTimeoutPreemptively(
        Duration.ofSeconds(20),
        () -> {
          while (store.diskBytes() > store.usedBytes() + 64 * KIB) {
            Thread.sleep(5);
          }
        });
    assertThat(put(Sample.of("after", MIB))).isTrue();
  }

  @Test
  void roomComesFromGivenPagesAlthoughReadersHoldSomeSegments() throws IOException {
    open(16 * MIB);
    List<Sample> needed = new ArrayList<>();
    List<Page> held = new ArrayList<>();
    for (int i = 0; i < 900; i++) {
      Sample sample = Sample.of(i, 16 * KIB);
      put(sample);
      // The first segments have the most to gain, and are the ones that are held.
      if (i % (i < 100 ? 2 : 3) == 0) {
        store.setGiven(sample.object(), 0, true);
      } else {
        needed.add(sample);
      }
      if (i < 100 && i % 8 == 1) {
        held.add(get(sample));
      }
    }

    samples("new", 200, 16 * KIB).forEach(sample -> assertThat(put(sample)).isTrue());

    assertThat(needed).allMatch(this::has);
    held.forEach(Page::release);
  }

  @Test
  void aPageLargerThanTheFolderEvictsNothing() throws IOException {
    open(2 * MIB);
    put(Sample.of("small", 100));
    assertThat(put(Sample.of("large", 2 * MIB))).isFalse();
    assertThat(read(Sample.of("small", 100))).isTrue();
  }

  @Test
  void aSmallerCapacityKeepsTheNewestPages() throws IOException {
    open(32 * MIB);
    List<Sample> samples = samples("", 200, 100_000);
    samples.forEach(this::put);
    open(8 * MIB);
    checkInvariants();
    assertThat(samples.subList(0, 110)).noneMatch(this::has);
    assertThat(samples.subList(130, 200)).allMatch(this::has);
  }

  @Test
  void tinyPagesCannotFillTheHeap() throws IOException {
    maxPages = 500;
    open(64 * MIB);
    for (Sample sample : samples("", 3000, 1)) {
      assertThat(put(sample)).isTrue();
      assertThat(store.usedBytes()).isLessThanOrEqualTo(500);
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void evictedSegmentsAreUnmapped() throws IOException {
    open(4 * MIB);
    samples("", 30, MIB).forEach(this::put);
    assertThat(Files.readAllLines(Path.of("/proc/self/maps")))
        .filteredOn(line -> line.contains(root.toString()))
        .hasSameSizeAs(files(".data"));
  }
}
