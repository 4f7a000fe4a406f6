package io.ringcache.pagestore;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Finding pages by name, to free them or to hand them over. */
class WalkTest {
  private static final int PAGE = 16 << 10;
  private static final int PAGES_THAT_FILL = 1024;

  @TempDir Path folder;

  @Test
  void freedPagesStayGoneAfterARestartAndNoOthersGo() throws IOException {
    List<String> names = List.of("s3://b/a", "s3://b/a/1", "s3://b/a/2/3", "s3://b/ab");
    try (PageStore store = open()) {
      names.forEach(name -> put(store, name));
      assertThat(store.dropUnder("s3://b/a/", "s3://b/a")).isEqualTo(3 * PAGE);
      put(store, "s3://b/a/later");
      assertThat(walk(store)).containsOnly("s3://b/ab", "s3://b/a/later");
    }
    try (PageStore store = open()) {
      assertThat(walk(store)).containsOnly("s3://b/ab", "s3://b/a/later");
      assertThat(store.usedBytes()).isEqualTo(2 * PAGE);
    }
  }

  @Test
  void givenPagesAreServedUntilTheirRoomIsNeededAndNoOtherIsLost() throws IOException {
    int old = PAGES_THAT_FILL * 7 / 10;
    try (PageStore store = open()) {
      IntStream.range(0, old).forEach(i -> put(store, "old" + i));
      IntStream.range(0, old).forEach(i -> store.setGiven(object("old" + i), 0, i % 3 != 0));
      assertThat(store.contains(object("old1"), 0)).isTrue();

      IntStream.range(0, old * 2 / 3).forEach(i -> put(store, "new" + i));

      Set<String> held = walk(store);
      assertThat(IntStream.range(0, old)).allMatch(i -> i % 3 != 0 || held.contains("old" + i));
      assertThat(IntStream.range(0, old * 2 / 3)).allMatch(i -> held.contains("new" + i));
      assertThat(store.evictedBytes()).isPositive();
    }
  }

  @Test
  void aCopyThatWasDamagedOnItsWayIsNotStored() throws IOException {
    try (PageStore store = open()) {
      put(store, "a");
      Page page = store.get(object("a"), 0);
      page.release();
      ByteBuffer copy = ByteBuffer.allocate(PAGE);

      assertThat(store.putCopy(object("b"), 0, copy, page.checksum()))
          .isEqualTo(PageStore.Copy.STORED);
      assertThat(store.putCopy(object("c"), 0, copy.put(7, (byte) 1), page.checksum()))
          .isEqualTo(PageStore.Copy.DAMAGED);
      assertThat(walk(store)).containsOnly("a", "b");
    }
  }

  private PageStore open() throws IOException {
    return PageStore.open(List.of(new PageStore.Folder(folder, (long) PAGE * PAGES_THAT_FILL)));
  }

  private static StoredObject object(String location) {
    return StoredObject.of(location, "v", PAGE);
  }

  private static void put(PageStore store, String location) {
    assertThat(store.put(object(location), 0, ByteBuffer.allocate(PAGE))).isTrue();
  }

  private static Set<String> walk(PageStore store) throws IOException {
    Set<String> locations = new HashSet<>();
    store.walk(
        pages -> {
          pages.forEach(page -> locations.add(page.object().location()));
          return true;
        });
    return locations;
  }
}
