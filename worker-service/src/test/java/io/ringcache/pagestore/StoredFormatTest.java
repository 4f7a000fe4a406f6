package io.ringcache.pagestore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sample is what users have stored. Add another for a new format; never change this one. */
class StoredFormatTest {
  private static final Path SAMPLE = Path.of("src/test/resources/formats/1");
  private static final StoredObject IN_S3 = StoredObject.of("s3://bucket/größe", "etag-2", 21);
  private static final StoredObject ON_DISK = StoredObject.of("/data/file", "0badcafe-1", 6);

  @TempDir Path folder;

  @Test
  void aCacheFolderOpensWhole() throws IOException {
    try (Stream<Path> files = Files.walk(SAMPLE)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, folder.resolve(SAMPLE.relativize(file)));
      }
    }
    try (PageStore store = PageStore.open(List.of(new PageStore.Folder(folder, 1 << 20)))) {
      assertThat(store.stamp()).contains(new UUID(1, 1));
      assertHolds(store, IN_S3, 0, "the first page, ");
      assertHolds(store, IN_S3, 16, "a cut");
      assertHolds(store, ON_DISK, 0, "a file");

      List<String> locations = new ArrayList<>();
      store.walk(
          pages -> locations.addAll(pages.stream().map(p -> p.object().location()).toList()));
      assertThat(locations).containsExactly(IN_S3.location(), IN_S3.location(), ON_DISK.location());
    }
  }

  private static void assertHolds(PageStore store, StoredObject object, long offset, String text) {
    Page page = store.get(object, offset);
    assertThat(page).as("%s at %d", object, offset).isNotNull();
    assertThat(page.prepare()).isTrue();
    assertThat(page.mapped(0, page.length())).isEqualTo(ByteBuffer.wrap(text.getBytes(UTF_8)));
    page.release();
  }
}
