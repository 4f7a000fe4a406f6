package io.ringcache.insight;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilesystemsTest {
  private static final Filesystems POD =
      new Filesystems(
          List.of(
              "10 9 0:50 / / rw,relatime master:1 - overlay overlay rw,lowerdir=/l",
              "11 10 8:1 /srv/cache /my\\040cache rw - ext4 /dev/sda1 rw",
              "12 10 8:1 /kubelet/pods/1/volumes/kubernetes.io~empty-dir/a /scratch rw - xfs /dev/sda1 rw",
              "13 10 8:2 / /hidden rw - ext4 /dev/sda2 rw",
              "14 13 0:51 / /hidden rw shared:2 master:3 - tmpfs tmpfs rw"));

  @ParameterizedTest
  @CsvSource({
    "/opt/id, overlay",
    "/my cachet, overlay",
    "/scratch/a, emptyDir",
    "/hidden/a, tmpfs"
  })
  void namesStorageThatWillNotLast(String path, String kind) {
    assertThat(POD.transientKind(Path.of(path))).contains(kind);
  }

  @Test
  void aVolumeOnADiskLasts() {
    assertThat(POD.transientKind(Path.of("/my cache/a"))).isEmpty();
  }
}
