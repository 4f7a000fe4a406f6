package io.ringcache.membership;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FreesTest {
  @Test
  void aFreeCoversAFileAndAFolderButNotTheirNeighbours() {
    Frees.Free free = Frees.Free.of(1, "s3://b/train");

    assertThat(free.covers("s3://b/train")).isTrue();
    assertThat(free.covers("s3://b/train/a")).isTrue();
    assertThat(free.covers("s3://b/train2")).isFalse();
  }

  @Test
  void howeverLongAWorkerWasAwayItDropsAllThatWasFreedSince() {
    Random random = new Random(1);
    Frees frees = Frees.NONE;
    Map<Long, String> history = new LinkedHashMap<>();
    for (int i = 0; i < 3 * Frees.MAX_ENTRIES; i++) {
      String location =
          "s3://b/" + random.nextInt(200) + (i % 9 == 0 ? "" : "/" + random.nextInt(9));
      frees = frees.plus(location, 0);
      history.put(frees.last(), location);
    }

    assertThat(frees.entries()).hasSize(Frees.MAX_ENTRIES);
    for (var freed : history.entrySet()) {
      assertThat(frees.after(freed.getKey() - 1))
          .anyMatch(free -> free.covers(freed.getValue()) && free.covers(freed.getValue() + "/x"));
    }
    assertThat(frees.entries()).noneMatch(free -> free.covers("s3://other/1"));
    assertThat(frees.after(frees.last() - 10)).noneMatch(free -> free.covers("s3://b/never"));
    Content record = new Content.Freed(frees);
    assertThat(Content.fromJson(Content.FREES, Content.toJson(record))).isEqualTo(record);
  }

  @Test
  void numbersRiseWhenTheListIsLostOrTheClockGoesBack() {
    Frees first = Frees.NONE.plus("/a", 1000);

    assertThat(Frees.NONE.plus("/b", 2000).last()).isGreaterThan(first.last());
    assertThat(first.plus("/b", 5).last()).isGreaterThan(first.last());
  }
}
