package io.ringcache.readpath;

import static io.ringcache.readpath.Reads.KIB;
import static io.ringcache.readpath.Reads.MIB;
import static io.ringcache.readpath.Reads.assertServes;
import static io.ringcache.readpath.Reads.openWhole;
import static io.ringcache.readpath.Reads.together;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Fault;
import io.ringcache.harness.Http;
import io.ringcache.harness.Http.Reply;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A response is one version of an object, whole, or it is visibly an error. */
class VersionsIT {
  private static final Duration TTL = Duration.ofSeconds(4);

  // More than read-ahead and the sockets' buffers can hold, so a stalled read cannot finish.
  private static final int LARGE = 160 * MIB;

  @RegisterExtension static final Sandbox sandbox = new Sandbox();
  private static Cluster cluster;
  private static CountingS3 ufs;
  private static Path folder;

  @BeforeAll
  static void startCluster() {
    cluster =
        new Cluster(sandbox)
            .set("ring.stripe.size", "4MB")
            .set("metadata.ttl", TTL.toMillis())
            .start(3);
    ufs = cluster.mountCountingS3("data");
    folder = cluster.mountFolder("files");
  }

  @ParameterizedTest(name = "the UFS ignores If-Match: {0}")
  @ValueSource(booleans = {false, true})
  void anObjectReplacedDuringAReadCutsIt(boolean ignoresCondition) throws IOException {
    String key = "during-" + ignoresCondition;
    Content old = ufs.put(key, LARGE);
    if (ignoresCondition) {
      ufs.inject(key, new Fault.IgnoreCondition());
    }
    Content next;
    try (InputStream body = openWhole(cluster.worker(0).uri("/data/" + key), old)) {
      old.assertRange(0, MIB, body);
      next = ufs.put(key, LARGE);
      assertThatIOException().isThrownBy(() -> old.assertRange(MIB, LARGE, body));
    }
    // A client that retries must not meet the old version's pages again.
    assertServes(cluster.worker(0).uri("/data/" + key), next);
  }

  @ParameterizedTest(name = "renamed into place: {0}")
  @ValueSource(booleans = {false, true})
  void aFileRewrittenDuringAReadCutsIt(boolean renamed) throws Exception {
    Path file = folder.resolve("during-" + renamed);
    Content old = new Content(1, LARGE);
    old.writeTo(file);
    try (InputStream body = openWhole(cluster.worker(1).uri("/files/during-" + renamed), old)) {
      old.assertRange(0, MIB, body);
      if (renamed) {
        new Content(2, LARGE).writeTo(folder.resolve("next"));
        Files.move(folder.resolve("next"), file, ATOMIC_MOVE);
      } else {
        overwriteKeepingTimes(file, LARGE - KIB);
      }
      assertThatIOException().isThrownBy(() -> old.assertRange(MIB, LARGE, body));
    }
  }

  @ParameterizedTest(name = "through worker {0}")
  @ValueSource(ints = {0, 1, 2})
  void anObjectReplacedBetweenTwoOfItsPagesIsNeverMixed(int through) {
    Service worker = cluster.worker(through);
    String path = "/data/between-" + through;
    Content old = ufs.put("between-" + through, 9 * MIB);
    old.assertRange(0, 10, worker.get(path, "Range", "bytes=0-9").body());
    Content next = ufs.put("between-" + through, 9 * MIB);

    // The first page of the old version is cached and its metadata is fresh, but the rest is gone.
    try {
      next.assertIs(worker.get(path).body());
    } catch (UncheckedIOException cut) {
      next.assertIs(worker.get(path).body());
    }
  }

  @Test
  void aReadThatHasSentNothingStartsOverWithTheNewVersion() {
    ufs.put("restart", 9 * MIB);
    assertThat(Http.call("HEAD", cluster.worker(0).uri("/data/restart")).status()).isEqualTo(200);
    Content next = ufs.put("restart", 7 * MIB);
    Reply reply = cluster.worker(0).get("/data/restart");
    next.assertIs(reply.body());
    assertThat(reply.header("ETag")).contains(CountingS3.etag(next));
  }

  @Test
  void aCachedVersionIsServedForOneTtlAtMost() throws Exception {
    Content old = ufs.put("aging", 10 * KIB);
    Content unchanged = ufs.put("unchanged", 10 * KIB);
    ufs.put("deleted", 10 * KIB);
    for (Service worker : cluster.runningWorkers()) {
      old.assertIs(worker.get("/data/aging").body());
      unchanged.assertIs(worker.get("/data/unchanged").body());
      assertThat(worker.get("/data/deleted").status()).isEqualTo(200);
    }
    Content next = ufs.put("aging", 10 * KIB);
    ufs.delete("deleted");
    Thread.sleep(TTL);

    ufs.resetCounts();
    for (Service worker : cluster.runningWorkers()) {
      next.assertIs(worker.get("/data/aging").body());
      unchanged.assertIs(worker.get("/data/unchanged").body());
      assertThat(worker.get("/data/deleted").status()).isEqualTo(404);
    }
    assertThat(ufs.bytesSent()).isEqualTo(next.size());
  }

  @Test
  void noCacheRevalidatesAtOnceAndAbsenceIsNotCached() {
    for (Service worker : cluster.runningWorkers()) {
      assertThat(worker.get("/data/fresh").status()).isEqualTo(404);
    }
    ufs.put("fresh", KIB).assertIs(cluster.worker(0).get("/data/fresh").body());
    for (Service worker : cluster.runningWorkers()) {
      ufs.put("fresh", KIB).assertIs(worker.get("/data/fresh", "Cache-Control", "no-cache").body());
    }
  }

  @Test
  void aCachedFileThatIsRewrittenWithItsOldTimeIsNoticed() throws Exception {
    Path file = folder.resolve("backdated");
    new Content(3, 3 * MIB).writeTo(file);
    Service worker = cluster.worker(0);
    Waiting.await("the file is old enough to cache")
        .until(() -> "HIT".equals(worker.get("/files/backdated").header("X-Cache")));
    overwriteKeepingTimes(file, 2 * MIB);
    assertThat(worker.get("/files/backdated", "Cache-Control", "no-cache").body())
        .isEqualTo(Files.readAllBytes(file));
  }

  @Test
  void readersOfAnObjectThatKeepsChangingGetWholeVersions() throws InterruptedException {
    Map<String, Content> versions = new ConcurrentHashMap<>();
    AtomicInteger whole = new AtomicInteger();
    Reads.Client replace =
        () -> {
          synchronized (versions) {
            Content content = ufs.put("churn", 9 * MIB);
            versions.put('"' + CountingS3.etag(content) + '"', content);
          }
        };
    together(1, i -> replace);
    together(
        6,
        client ->
            () -> {
              for (int i = 0; i < 15; i++) {
                if (i % 6 == client && i % 2 == 0) {
                  replace.run();
                }
                Reply reply;
                try {
                  reply = cluster.worker(client).get("/data/churn", "Cache-Control", "no-cache");
                } catch (UncheckedIOException cut) {
                  continue;
                }
                if (reply.status() == 200) {
                  Content named;
                  synchronized (versions) {
                    named = versions.get(reply.header("ETag"));
                  }
                  named.assertIs(reply.body());
                  whole.incrementAndGet();
                } else {
                  assertThat(reply.status()).isBetween(500, 599);
                }
              }
            });
    assertThat(whole).hasValueGreaterThan(10);
  }

  private static void overwriteKeepingTimes(Path file, long position) throws IOException {
    var modified = Files.getLastModifiedTime(file);
    try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
      bytes.seek(position);
      bytes.write(new byte[KIB]);
    }
    Files.setLastModifiedTime(file, modified);
  }
}
