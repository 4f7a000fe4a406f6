package io.ringcache.mount;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.trust.ClusterSecret;
import io.ringcache.ufs.MemoryUfs;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MountTableTest {
  private static final ClusterSecret SECRET = ClusterSecret.of("a secret for these tests");
  private static final MountSpec BUCKET =
      new MountSpec(
          "bucket",
          "s3://b",
          Map.of("s3a.accessKeyId", "hidden", "s3a.secretKey", "hidden"),
          false);
  private static final MountSpec INNER = new MountSpec("inner", "s3://b/in", Map.of(), true);
  private static final MountSpec FOLDER = new MountSpec("folder", "/mnt/a b", Map.of(), false);

  private final MountTable table = new MountTable(spec -> new MemoryUfs());

  @Test
  void badRecordsAreSkippedAndAResealedOneIsTheSameMount() {
    try (MountTable stored = new MountTable(SECRET)) {
      stored.update(Map.of("bucket", BUCKET.encode(SECRET)));
      Mount first = stored.find("bucket");
      stored.update(
          Map.of(
              "bucket", BUCKET.encode(SECRET),
              "empty", new byte[0],
              "garbage", "{".getBytes(UTF_8),
              "partial", "{\"version\":1}".getBytes(UTF_8),
              "misfiled", INNER.encode(SECRET)));
      assertThat(stored.all()).containsExactly(first);
    }
  }

  @Test
  void aRemovedOrChangedMountIsClosed() {
    table.replace(List.of(BUCKET, INNER, FOLDER));
    List<Mount> before = table.all();
    table.replace(List.of(BUCKET, new MountSpec("folder", "/elsewhere", Map.of(), false)));
    assertThat(before)
        .filteredOn(mount -> ((MemoryUfs) mount.ufs()).isClosed())
        .map(Mount::name)
        .containsExactly("folder", "inner");
    assertThat(table.find("inner")).isNull();
    assertThat(table.find("folder").fingerprint()).isNotEqualTo(before.get(1).fingerprint());
  }

  @Test
  void anAnnouncementGivesTheSameLocationsWithoutCredentials() {
    table.replace(List.of(BUCKET, INNER, FOLDER));
    MountTable client = new MountTable(spec -> new MemoryUfs());
    client.replace(MountTable.fromAnnouncement(table.toAnnouncement(name -> true)));
    assertThat(table.toAnnouncement(name -> true)).asString(UTF_8).doesNotContain("hidden");
    assertThat(client.all())
        .map(Mount::fingerprint)
        .isEqualTo(table.all().stream().map(Mount::fingerprint).toList());
  }

  @ParameterizedTest
  @CsvSource({
    "/bucket, /bucket/",
    "/bucket/a//b/, /bucket/a//b/",
    "s3a://b/x, /bucket/x",
    "s3://b/in, /inner/",
    "s3://b/in/x/, /inner/x/",
    "s3://b/inx, /bucket/inx",
    "/mnt/a b/x/, /folder/x/",
    "file:///mnt/a%20b/x, /folder/x",
    "file:///mnt/a b/../x, ",
    "/mnt/a bc, ",
    "s3://bb/x, ",
    "/, "
  })
  void pathsAndUrisResolve(String typed, String path) {
    table.replace(List.of(BUCKET, INNER, FOLDER));
    assertThat(table.resolve(typed).map(MountedKey::path).orElse(null)).isEqualTo(path);
  }
}
