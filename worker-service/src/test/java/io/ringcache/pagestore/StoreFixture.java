package io.ringcache.pagestore;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A store with a hand-wound clock. After each test its index, files and counts must agree. */
abstract class StoreFixture {
  static final int KIB = 1 << 10;
  static final int MIB = 1 << 20;

  /** A page whose bytes follow from its key. */
  record Sample(String location, String etag, long offset, int length) {
    static Sample of(Object name, int length) {
      return new Sample("s3://bucket/" + name, "v1", 0, length);
    }

    StoredObject object() {
      return StoredObject.of(location, etag, 1L << 40);
    }

    byte[] bytes() {
      byte[] bytes = new byte[length];
      new SplittableRandom(hashCode()).nextBytes(bytes);
      return bytes;
    }
  }

  @TempDir Path root;
  final AtomicLong clockMillis = new AtomicLong();
  final Set<Sample> offered = ConcurrentHashMap.newKeySet();
  long maxPages = 1 << 20;
  PageStore store;

  /** Opens the store, or restarts it, with one folder for each capacity. */
  void open(long... capacities) throws IOException {
    if (store != null) {
      store.close();
    }
    PageStore.Folder[] folders = new PageStore.Folder[capacities.length];
    Arrays.setAll(folders, i -> new PageStore.Folder(root.resolve("disk" + i), capacities[i]));
    store = PageStore.open(List.of(folders), maxPages, clockMillis::get);
  }

  @AfterEach
  void checkAndClose() throws IOException {
    if (store != null) {
      try {
        checkInvariants();
      } finally {
        store.close();
      }
    }
  }

  void checkInvariants() throws IOException {
    assertThat(store.usedBytes())
        .isEqualTo(offered.stream().filter(this::has).mapToLong(Sample::length).sum());
    long chargedBytes = store.diskBytes(); // First, as a segment may be deleted meanwhile.
    assertThat(fileBytes()).isLessThanOrEqualTo(chargedBytes);
    assertThat(store.diskBytes()).isBetween(store.usedBytes(), store.capacityBytes());
  }

  boolean put(Sample sample) {
    offered.add(sample);
    return store.put(sample.object(), sample.offset(), ByteBuffer.wrap(sample.bytes()));
  }

  boolean has(Sample sample) {
    return store.contains(sample.object(), sample.offset());
  }

  Page get(Sample sample) {
    return store.get(sample.object(), sample.offset());
  }

  /** False on a miss. A hit must have the right bytes. */
  boolean read(Sample sample) throws IOException {
    Page page = get(sample);
    if (page == null) {
      return false;
    }
    try {
      if (!page.prepare()) {
        return false;
      }
      assertHolds(page, sample);
      return true;
    } finally {
      page.release();
    }
  }

  /** Makes a page worth keeping. */
  void readTwice(Sample sample) throws IOException {
    assertThat(read(sample)).isTrue();
    assertThat(read(sample)).isTrue();
  }

  static void assertHolds(Page page, Sample sample) throws IOException {
    ByteBuffer expected = ByteBuffer.wrap(sample.bytes());
    ByteArrayOutputStream sent = new ByteArrayOutputStream();
    page.file().transferTo(page.filePosition(), page.length(), Channels.newChannel(sent));
    assertThat(ByteBuffer.wrap(sent.toByteArray())).as("%s", sample).isEqualTo(expected);
    assertThat(page.mapped(0, page.length())).as("%s", sample).isEqualTo(expected);
  }

  List<Path> files(String suffix) throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(path -> path.toString().endsWith(suffix)).sorted().toList();
    }
  }

  /** Lists by name only, so a file may be deleted meanwhile. */
  long fileBytes() {
    return Stream.of(root.toFile().listFiles())
        .map(disk -> disk.toPath().resolve("ringcache/segments").toFile())
        .filter(folder -> folder.isDirectory())
        .flatMap(folder -> Stream.of(folder.listFiles()))
        .mapToLong(file -> DiskUse.inBlocks(file.length()))
        .sum();
  }

  static void flipBit(Path file, long position) throws IOException {
    try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
      bytes.seek(position);
      int old = bytes.read();
      bytes.seek(position);
      bytes.write(old ^ 0x10);
    }
  }
}
