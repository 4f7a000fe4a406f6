package io.ringcache.ring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RingTest {
  private static final long GIB = 1L << 30;

  @ParameterizedTest
  @ValueSource(ints = {10, 100, 1000})
  void theLargestShareIsCloseToTheMean(int workers) {
    Ring ring = Ring.of(RingSettings.DEFAULTS, members(new Random(workers), workers));
    System.out.printf("%d workers: peak / mean = %.4f%n", workers, ring.imbalance());
    assertThat(ring.imbalance()).isBetween(1.0, 1.025);
    assertThat(IntStream.range(0, workers).mapToDouble(ring::share).sum())
        .isCloseTo(1, within(1e-6));
  }

  @Test
  void exactSharesMatchCountedKeys() {
    // With few tokens the shares are far from even, so a wrong formula would show.
    Ring ring = Ring.of(settings(3, Provider.DEFAULT), members(new Random(1), 5));
    int keys = 2_000_000;
    int[] counts = new int[5];
    for (int stripe = 0; stripe < keys; stripe++) {
      counts[ring.owner(Placement.stripeHash(42, stripe))]++;
    }
    for (int i = 0; i < counts.length; i++) {
      assertThat((double) counts[i] / keys).isCloseTo(ring.share(i), within(0.001));
    }
  }

  @Property(tries = 100, seed = "1")
  void lookupsAgreeWithASearchOfEveryToken(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 8) int workers,
      @ForAll @IntRange(min = 1, max = 20) int tokens) {
    Random random = new Random(seed);
    Ring ring = Ring.of(settings(tokens, Provider.DEFAULT), members(random, workers));
    for (long key : random.longs(200).toArray()) {
      assertThat(ring.owner(key)).isEqualTo(slowOwner(ring, tokens, key));
    }
  }

  @Property(tries = 100, seed = "2")
  void aJoinOrALeaveMovesOnlyThatWorkersKeys(
      @ForAll long seed,
      @ForAll @IntRange(min = 2, max = 30) int workers,
      @ForAll Provider provider) {
    Random random = new Random(seed);
    List<Ring.Member> all = members(random, workers);
    List<Ring.Member> rest = new ArrayList<>(all);
    Ring.Member mover = rest.remove(random.nextInt(workers));
    Ring with = Ring.of(settings(200, provider), all);
    Ring without = Ring.of(settings(200, provider), rest.reversed());
    for (long key : random.longs(2000).toArray()) {
      assertThat(with.members().get(with.owner(key)))
          .isIn(mover, without.members().get(without.owner(key)));
    }
  }

  @Test
  void thePlacementNeverChanges() {
    Ring ring = Ring.of(RingSettings.DEFAULTS, members(new Random(7), 10));
    long location = Placement.locationHash("s3://bucket/données/part-00000.parquet");
    assertThat(location).isEqualTo(502986476300661913L);
    assertThat(LongStream.range(0, 24).mapToInt(s -> ring.owner(Placement.stripeHash(location, s))))
        .containsExactly(9, 6, 9, 7, 5, 8, 8, 5, 5, 6, 5, 1, 8, 2, 2, 8, 3, 1, 6, 4, 4, 6, 0, 0);
  }

  @Test
  void tokenCountsFollowCapacityWithinBounds() {
    RingSettings settings = settings(2000, Provider.CAPACITY);
    assertThat(LongStream.of(1, 5 * GIB, 40 * GIB, Long.MAX_VALUE).mapToInt(settings::tokensFor))
        .containsExactly(1, 1000, 8000, 256_000);
  }

  @Test
  void badInputIsRefused() {
    Ring.Member one = members(new Random(1), 1).getFirst();
    assertThatThrownBy(() -> Ring.of(RingSettings.DEFAULTS, List.of(one, one)))
        .hasMessageContaining("listed twice");
    assertThatThrownBy(() -> Ring.of(RingSettings.DEFAULTS, List.of()).owner(1))
        .hasMessageContaining("empty");
    assertThatThrownBy(() -> new RingSettings(true, 1, Provider.DEFAULT, 1, 10, 4))
        .hasMessageContaining("does not divide");
  }

  private static int slowOwner(Ring ring, int tokens, long key) {
    long nearest = -1;
    int owner = -1;
    for (int member = 0; member < ring.members().size(); member++) {
      long seed = Placement.tokenSeed(ring.members().get(member).id());
      for (int pair = 0; pair < tokens * Ring.PROBES; pair++) {
        long token = Placement.draw(seed, pair / Ring.PROBES);
        long distance = Math.abs(token - Placement.draw(key, pair % Ring.PROBES));
        if (Long.compareUnsigned(distance, nearest) < 0) {
          nearest = distance;
          owner = member;
        }
      }
    }
    return owner;
  }

  private static RingSettings settings(int tokens, Provider provider) {
    return new RingSettings(true, tokens, provider, 10 * GIB, 64 << 20, 1 << 20);
  }

  private static List<Ring.Member> members(Random random, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> new UUID(random.nextLong(), random.nextLong()))
        .map(id -> new Ring.Member(id, (1 + random.nextInt(40)) * GIB))
        .toList();
  }
}
