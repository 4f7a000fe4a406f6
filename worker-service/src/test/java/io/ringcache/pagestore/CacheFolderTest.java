package io.ringcache.pagestore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CacheFolderTest extends StoreFixture {
  private static PageStore openFolders(Path... paths) throws IOException {
    return PageStore.open(Stream.of(paths).map(path -> new PageStore.Folder(path, MIB)).toList());
  }

  @Test
  void aFolderInUseIsRefusedAndTheOthersAreUnlockedAgain() throws IOException {
    open(MIB);
    assertThatIOException()
        .isThrownBy(() -> openFolders(root.resolve("other"), root.resolve("disk0")))
        .withMessageContainingAll(root.resolve("disk0").toString(), "in use");
    openFolders(root.resolve("other")).close();
  }

  @Test
  void aFileInPlaceOfTheFolderIsNamed() throws IOException {
    Path file = Files.createFile(root.resolve("file"));
    assertThatIOException()
        .isThrownBy(() -> openFolders(file))
        .withMessageContaining(file.toString())
        .withMessageMatching("(?i).*not a (folder|directory).*");
  }

  @Test
  void anUnknownFormatIsRefusedAndKept() throws IOException {
    openFolders(root).close();
    Path format = Files.writeString(root.resolve("ringcache/format"), "ringcache page store 2\n");
    Path segment = Files.writeString(root.resolve("ringcache/segments/0000000000000000.data"), "?");
    assertThatIOException()
        .isThrownBy(() -> openFolders(root))
        .withMessageContaining(format.toString());
    assertThat(format).hasContent("ringcache page store 2");
    assertThat(segment).hasContent("?");
  }

  @Test
  void aTinyCapacityIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new PageStore.Folder(root, 1000))
        .withMessageContaining("at least 1MB");
  }

  @Test
  void otherFilesAreLeftAlone() throws IOException {
    Files.createDirectories(root.resolve("disk0/LOCAL"));
    List<Path> others =
        List.of(root.resolve("disk0/LOCAL/0"), root.resolve("disk0/0000000000000000.data"));
    for (Path other : others) {
      Files.writeString(other, "theirs");
    }
    open(MIB);
    IntStream.range(0, 100).forEach(i -> put(Sample.of(i, 50_000)));
    open(MIB);
    assertThat(others).allSatisfy(other -> assertThat(other).hasContent("theirs"));
  }

  @Test
  void onlyTheOwnerCanReadTheCache() throws IOException {
    open(MIB);
    put(Sample.of("a", 10));
    store.stamp(UUID.randomUUID());
    try (Stream<Path> all = Files.walk(root.resolve("disk0/ringcache"))) {
      for (Path path : all.toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
            .as("%s", path)
            .endsWith("------");
      }
    }
  }

  @Test
  void theStampOutlastsDamageToOneFolder() throws IOException {
    open(MIB, MIB);
    assertThat(store.stamp()).isEmpty();
    UUID id = UUID.randomUUID();
    store.stamp(id);
    Files.writeString(root.resolve("disk0/ringcache/stamp"), "noise");
    open(MIB, MIB);
    assertThat(store.stamp()).contains(id);
    assertThat(store.stateFolder()).isDirectory();
  }
}
