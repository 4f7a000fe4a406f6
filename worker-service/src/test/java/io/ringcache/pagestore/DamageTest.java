package io.ringcache.pagestore;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DamageTest extends StoreFixture {
  private final List<Sample> three =
      IntStream.range(0, 3).mapToObj(i -> Sample.of(i, 1000)).toList();
  private Path data;
  private Path log;

  @BeforeEach
  void writeThreePages() throws IOException {
    open(8 * MIB);
    three.forEach(this::put);
    open(8 * MIB);
    data = files(".data").getFirst();
    log = files(".index").getFirst();
  }

  @Test
  void aFlippedBitInAPageIsNeverServed() throws IOException {
    flipBit(data, 1500);
    assertThat(read(three.get(1))).isFalse();
    assertThat(three).filteredOn(this::has).containsExactly(three.get(0), three.get(2));
    assertThat(store.corruptPages()).isEqualTo(1);

    put(three.get(1));
    open(8 * MIB);
    assertThat(read(three.get(1))).as("the newer copy wins").isTrue();
  }

  @Test
  void aFlippedBitAnywhereInALogCostsOneRecord() throws IOException {
    long recordBytes = Files.size(log) / 3;
    for (long position = 0; position < 2 * recordBytes; position++) {
      flipBit(log, position);
      open(8 * MIB);
      for (int i = 0; i < 3; i++) {
        assertThat(read(three.get(i)))
            .as("byte %d", position)
            .isEqualTo(i != position / recordBytes);
      }
      flipBit(log, position);
    }
  }

  @Test
  void aTornLogKeepsItsWholeRecords() throws IOException {
    long recordBytes = Files.size(log) / 3;
    store.close();
    for (long length = 3 * recordBytes; length >= 1; length -= 7) {
      if (Files.exists(log)) {
        truncate(log, length);
        open(8 * MIB);
        assertThat(store.usedBytes()).isEqualTo(length / recordBytes * 1000);
      }
    }
    assertThat(files(".data")).isEmpty();
  }

  @Test
  void aDataFileCutShortLosesOnlyItsEnd() throws IOException {
    truncate(data, 2500);
    assertThat(read(three.get(2))).isFalse();
    truncate(data, 1500);
    open(8 * MIB);
    assertThat(three).filteredOn(this::has).containsExactly(three.get(0));
    assertThat(read(three.get(0))).isTrue();
  }

  @Test
  void aCopyOfALiveFolderOpensLikeOneAfterACrash() throws IOException {
    Sample unsealed = Sample.of("unsealed", 5000);
    put(unsealed);
    Path copy = Files.createDirectories(root.resolve("copy/ringcache/segments"));
    try (Stream<Path> files = Files.list(data.getParent())) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(file.getFileName()));
      }
    }
    store.close();
    deleteTree(root.resolve("disk0"));
    Files.move(root.resolve("copy"), root.resolve("disk0"));
    open(8 * MIB);
    assertThat(read(unsealed)).isTrue();
    assertThat(fileBytes()).isEqualTo(store.diskBytes());
  }

  @Test
  void halfASegmentIsDeleted() throws IOException {
    Files.delete(log);
    open(8 * MIB);
    assertThat(data).doesNotExist();
  }

  @Test
  void theScrubFindsDamageInAPageThatWasChecked() throws IOException {
    assertThat(read(three.get(2))).isTrue();
    flipBit(data, 2999);
    store.scrub();
    assertThat(three).filteredOn(this::has).containsExactly(three.get(0), three.get(1));
    assertThat(store.corruptPages()).isEqualTo(1);
  }

  @Test
  void damageIsNotCarriedForwardAsGood() throws IOException {
    readTwice(three.get(0));
    flipBit(data, 10);
    for (int i = 0; Files.exists(data); i++) {
      put(Sample.of("filler" + i, 50_000));
    }
    assertThat(has(three.get(0))).isTrue();
    assertThat(read(three.get(0))).isFalse();
  }

  @Test
  void aBrokenFolderRefusesPagesUntilItIsMended() throws IOException {
    Path segments = data.getParent();
    Path aside = Files.move(segments, root.resolve("aside"));
    Files.createFile(segments);
    Sample sample = Sample.of("new", 1000);
    assertThat(put(sample)).isFalse();
    clockMillis.addAndGet(Volume.RETRY_AFTER_FAILURE_MILLIS);
    assertThat(put(sample)).isFalse();

    Files.delete(segments);
    Files.move(aside, segments);
    assertThat(put(sample)).as("too soon to try again").isFalse();
    clockMillis.addAndGet(Volume.RETRY_AFTER_FAILURE_MILLIS);
    assertThat(put(sample)).isTrue();
    assertThat(read(sample) && read(three.get(0))).isTrue();
  }

  @Test
  void anotherFolderStandsInForABrokenOne() throws IOException {
    open(8 * MIB, 8 * MIB);
    deleteTree(root.resolve("disk1"));
    for (int i = 0; i < 50; i++) {
      assertThat(put(Sample.of("new" + i, 1000))).isTrue();
    }
  }

  @Test
  void aFolderThatWasEmptiedIsSetUpAgain() throws IOException {
    UUID id = UUID.randomUUID();
    store.stamp(id);
    deleteTree(root.resolve("disk0/ringcache"));
    Sample sample = Sample.of("new", 1000);
    assertThat(put(sample)).isFalse();
    clockMillis.addAndGet(Volume.RETRY_AFTER_FAILURE_MILLIS);
    assertThat(put(sample)).isTrue();
    open(8 * MIB);
    assertThat(read(sample)).isTrue();
    assertThat(store.stamp()).contains(id);
  }

  private static void truncate(Path file, long length) throws IOException {
    try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
      bytes.setLength(length);
    }
  }

  private static void deleteTree(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
