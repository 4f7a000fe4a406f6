package io.ringcache.s3;

import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.core.sync.RequestBody;

/**
 * The same objects in a folder and in MinIO, mounted as {@code files} and as {@code lake} by two
 * workers that require signatures.
 */
final class AwkwardTree {
  static final Signed READER = new Signed("reader", "reader-secret");
  static final List<String> NAMES =
      List.of(
          "empty",
          "one",
          "large.bin",
          "a.b/c",
          "a-b",
          "a/b",
          "a/c/d",
          "a/c/e",
          "a0",
          "odd/a b",
          "odd/a+b",
          "odd/a%20b",
          "odd/100%",
          "odd/x?y#z",
          "odd/k=v&w;[1]",
          "odd/<'q\">",
          "odd/~!@$(),",
          "größe/数据",
          "größe/\uff5e",
          "größe/😀",
          "sp ace/pl+us/f");

  final Minio minio;
  final Path folder;
  final Cluster cluster;

  AwkwardTree(Sandbox sandbox, int largeBytes) throws IOException {
    minio = new Minio(sandbox, "lake");
    cluster = new Cluster(sandbox).set("ring.stripe.size", "4MB").set("s3.domains", "localhost");
    cluster.set("s3.access.key", READER.id()).set("s3.secret.key", READER.secret()).start(2);
    folder = cluster.mountFolder("files");
    for (int i = 0; i < NAMES.size(); i++) {
      int size = i < 2 ? i : i == 2 ? largeBytes : 37 * i;
      put(NAMES.get(i), new Content(i, size).bytes(0, size));
    }
    cluster.mount("lake", "s3://lake", minio.mountOptions());
    for (Service worker : cluster.runningWorkers()) {
      Waiting.await("the mounts").until(() -> READER.get(worker.uri("/lake")).status() == 200);
    }
  }

  void put(String key, byte[] bytes) throws IOException {
    Files.createDirectories(folder.resolve(key).getParent());
    Files.write(folder.resolve(key), bytes);
    minio
        .client()
        .putObject(
            put ->
                put.bucket("lake")
                    .key(key)
                    .contentType("text/x-" + bytes.length)
                    .contentLanguage("de")
                    .cacheControl("max-age=5")
                    .metadata(Map.of("origin", "a test")),
            RequestBody.fromBytes(bytes));
  }

  URI endpoint() {
    return cluster.worker(0).endpoint();
  }
}
