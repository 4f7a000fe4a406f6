package io.ringcache.pagestore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PageStoreTest extends StoreFixture {
  @Test
  void servesPagesOfEverySizeBeforeAndAfterARestart() throws IOException {
    open(64 * MIB);
    List<Sample> samples =
        IntStream.of(0, 1, 240, 241, 4095, 4096, 32 * KIB + 1, MIB, 3 * MIB + 7)
            .mapToObj(length -> Sample.of("größe/" + length, length))
            .toList();
    for (Sample sample : samples) {
      assertThat(read(sample)).isFalse();
      assertThat(put(sample)).isTrue();
      assertThat(read(sample)).isTrue();
    }
    open(64 * MIB);
    for (Sample sample : samples) {
      assertThat(read(sample)).isTrue();
    }
    assertThat(fileBytes()).isEqualTo(store.diskBytes());
  }

  @Test
  void takesTheRemainingBytesOfADirectBuffer() throws IOException {
    open(8 * MIB);
    Sample sample = Sample.of("direct", 100_001);
    offered.add(sample);
    ByteBuffer buffer = ByteBuffer.allocateDirect(200_000).put(9, sample.bytes());
    assertThat(store.put(sample.object(), 0, buffer.position(9).limit(100_010))).isTrue();
    assertThat(buffer.position()).isEqualTo(9);
    open(8 * MIB);
    assertThat(read(sample)).isTrue();
  }

  @Test
  void everyPartOfTheKeyCounts() throws IOException {
    open(8 * MIB);
    put(new Sample("ab", "c", MIB, 10));
    assertThat(has(new Sample("ab", "c", MIB, 10))).isTrue();
    assertThat(has(new Sample("ab", "d", MIB, 10))).isFalse();
    assertThat(has(new Sample("a", "bc", MIB, 10))).isFalse();
    assertThat(has(new Sample("ab", "c", 0, 10))).isFalse();
    assertThat(store.contains(StoredObject.of("ab", "c", 2 * MIB), MIB)).isFalse();
    assertThat(store.containsAnyVersion("ab", MIB)).isTrue();
    assertThat(store.containsAnyVersion("ab", 0)).isFalse();
    assertThat(store.containsAnyVersion("a", MIB)).isFalse();
  }

  @Test
  void keepsOnlyTheLatestVersionsOfAPage() throws IOException {
    open(8 * MIB);
    List<Sample> versions =
        IntStream.range(0, 100).mapToObj(i -> new Sample("log", "v" + i, 0, 5000)).toList();
    versions.forEach(this::put);
    List<Sample> latest = versions.subList(100 - PageIndex.MAX_VERSIONS, 100);
    assertThat(versions.stream().filter(this::has)).isEqualTo(latest);
    open(8 * MIB);
    assertThat(versions.stream().filter(this::has)).isEqualTo(latest);
  }

  @Test
  void storesAPageOnce() throws IOException {
    open(8 * MIB);
    put(Sample.of("a", MIB));
    long diskBytes = store.diskBytes();
    assertThat(put(Sample.of("a", MIB))).isTrue();
    assertThat(store.diskBytes()).isEqualTo(diskBytes);
  }

  @Test
  void alignsLargePagesAndPacksSmallOnes() throws IOException {
    open(64 * MIB);
    List<Sample> samples = List.of(Sample.of("a", 10), Sample.of("b", 10), Sample.of("c", 99_999));
    samples.forEach(this::put);
    List<Page> pages = samples.stream().map(this::get).toList();
    assertThat(pages).extracting(Page::filePosition).containsExactly(0L, 10L, 4096L);
    pages.forEach(Page::release);
  }

  @Test
  void aPageIsReadyOnlyOnceCheckedSinceTheStart() throws IOException {
    open(8 * MIB);
    Sample sample = Sample.of("a", 70_000);
    put(sample);
    Page fresh = get(sample);
    assertThat(fresh.isReady()).isTrue();
    fresh.release();

    open(8 * MIB);
    Page page = get(sample);
    assertThat(page.isReady()).isFalse();
    assertThat(page.prepare()).isTrue();
    clockMillis.addAndGet(2 * Page.TRUSTED_MILLIS);
    assertThat(page.isReady()).isTrue();
    page.release();
  }

  @Test
  void aPageCannotReachItsNeighboursOrOutliveItsRelease() throws IOException {
    open(8 * MIB);
    Sample sample = Sample.of("a", 10);
    put(sample);
    Page page = get(sample);
    assertThrows(IndexOutOfBoundsException.class, () -> page.mapped(5, 6));
    page.release();
    page.release();
    assertThatIllegalStateException().isThrownBy(() -> page.mapped(0, 1));
    assertThat(read(sample)).isTrue();
  }

  @Test
  void aHeldPageOutlivesTheStore() throws IOException {
    open(8 * MIB);
    Sample sample = Sample.of("a", 9000);
    put(sample);
    Page page = get(sample);
    PageStore closed = store;
    open(8 * MIB);
    assertThat(closed.put(sample.object(), MIB, ByteBuffer.allocate(1))).isFalse();
    assertHolds(page, sample);
    var file = page.file();
    page.release();
    assertThat(file.isOpen()).isFalse();
  }

  @Test
  void anInterruptedThreadBreaksNothing() throws IOException {
    open(8 * MIB);
    Sample sample = Sample.of("a", 9000);
    Thread.currentThread().interrupt();
    assertThat(put(sample)).isTrue();
    Page page = get(sample);
    assertThrows(IOException.class, () -> page.file().read(ByteBuffer.allocate(1), 0));
    assertThat(page.isReady()).isFalse();
    assertThat(page.prepare()).isTrue();
    assertThat(Thread.interrupted()).isTrue();
    assertHolds(page, sample);
    page.release();
  }

  @Test
  void refusesWhatIsNotAPage() throws IOException {
    open(8 * MIB);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.put(StoredObject.of("a", "v", 5), 1, ByteBuffer.allocate(5)))
        .withMessageContaining("5 bytes at offset 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> put(Sample.of("x".repeat(70_000), 1)))
        .withMessageContaining("at most 65535 bytes");
  }

  @Test
  void spreadsPagesOverFoldersByCapacity() throws IOException {
    open(16 * MIB, 48 * MIB);
    IntStream.range(0, 2000).forEach(i -> put(Sample.of(i, 8 * KIB)));
    open(16 * MIB, 48 * MIB);
    assertThat(store.usedBytes()).isEqualTo(2000L * 8 * KIB);
    long inFirst =
        files(".data").stream()
            .filter(file -> file.startsWith(root.resolve("disk0")))
            .mapToLong(file -> file.toFile().length())
            .sum();
    assertThat((double) inFirst / store.usedBytes()).isBetween(0.2, 0.3);
  }

  @Test
  void aHugeCapacityCostsNothingUntilItIsUsed() throws IOException {
    open(16L << 40);
    put(Sample.of("a", MIB));
    assertThat(read(Sample.of("a", MIB))).isTrue();
    open(16L << 40);
    assertThat(fileBytes()).isEqualTo(MIB + 4L * KIB);
  }

  @Test
  void aPageJoinsOnlyTheOneThatFollowsItInItsFile() throws IOException {
    open(64 * MIB);
    List<Sample> pages =
        Stream.of(0, 1, 3, 2)
            .map(i -> new Sample("s3://bucket/a", "v1", i * 64L * KIB, 64 * KIB))
            .toList();
    pages.forEach(this::put);
    StoredObject object = pages.getFirst().object();

    Page page = get(pages.getFirst());
    assertThat(page.join(object, 64 * KIB, 32 * KIB)).as("of another page size").isFalse();
    assertThat(page.join(object, 64 * KIB, 64 * KIB)).isTrue();
    assertThat(page.join(object, 128 * KIB, 64 * KIB)).isFalse();

    assertThat(page.length()).isEqualTo(128 * KIB);
    assertThat(page.mapped(64 * KIB, 64 * KIB)).isEqualTo(ByteBuffer.wrap(pages.get(1).bytes()));
    page.release();
  }
}
