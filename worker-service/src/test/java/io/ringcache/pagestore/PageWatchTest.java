package io.ringcache.pagestore;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PageWatchTest extends StoreFixture {
  private List<Sample> putAll(String prefix, int count) {
    List<Sample> samples =
        IntStream.range(0, count).mapToObj(i -> Sample.of(prefix + i, 10_000)).toList();
    samples.forEach(this::put);
    return samples;
  }

  @Test
  void oldPagesThatAJobFindsOutlastItsNewOnesAndAreNotCountedAsLost() throws IOException {
    open(8 * MIB);
    List<Sample> old = putAll("old", 700);
    List<Sample> found = IntStream.range(0, 100).mapToObj(i -> old.get(5 * i)).toList();
    try (PageWatch watch = store.watch()) {
      found.forEach(page -> assertThat(watch.addIfCached(page.object(), 0)).isTrue());

      putAll("new", 500);
      assertThat(store.evictedBytes()).isPositive();
      assertThat(found).allMatch(this::has);
      assertThat(watch.lostPages()).isZero();

      putAll("flood", 2000);
      assertThat(found).noneMatch(this::has);
      assertThat(watch.lostPages()).isEqualTo(found.size());
    }
  }

  @Test
  void aPageThatIsFreedOrWasNeverStoredIsLost() throws IOException {
    open(8 * MIB);
    List<Sample> pages = putAll("page", 2);
    try (PageWatch watch = store.watch()) {
      watch.addNew(pages.getFirst().object(), 0);
      assertThat(watch.addIfCached(Sample.of("absent", 1).object(), 0)).isFalse();
      store.dropUnder("none/", pages.getLast().location());
      assertThat(watch.lostPages()).isZero();

      store.dropUnder("none/", pages.getFirst().location());
      watch.addNew(Sample.of("absent", 1).object(), 0);
      assertThat(watch.lostPages()).isEqualTo(2);
    }
  }
}
