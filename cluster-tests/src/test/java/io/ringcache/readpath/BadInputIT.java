package io.ringcache.readpath;

import static io.ringcache.readpath.Reads.KIB;
import static io.ringcache.readpath.Reads.MIB;
import static io.ringcache.readpath.Reads.assertServes;
import static io.ringcache.readpath.Reads.openWhole;
import static io.ringcache.readpath.Reads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.ringcache.harness.Child;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Fault;
import io.ringcache.harness.Http;
import io.ringcache.harness.Http.Reply;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Wrong requests, a failing UFS and wrong settings. Of the two workers, one always forwards. */
class BadInputIT {
  private static final String OUTSIDE_TEXT = "text from outside the mount";

  @RegisterExtension static final Sandbox sandbox = new Sandbox();
  private static Cluster cluster;
  private static CountingS3 ufs;
  private static Path outside;

  @BeforeAll
  static void startCluster() throws IOException {
    cluster = new Cluster(sandbox).set("ring.stripe.size", "4MB").start(2);
    ufs = cluster.mountCountingS3("data");
    Path folder = cluster.mountFolder("files");
    outside = Files.writeString(folder.resolveSibling("outside.txt"), OUTSIDE_TEXT);
    Files.writeString(Files.createDirectory(folder.resolve("sub")).resolve("inside.txt"), "inside");
    Files.createSymbolicLink(folder.resolve("file-link"), outside);
    Files.createSymbolicLink(folder.resolve("folder-link"), Path.of(".."));
  }

  @ParameterizedTest
  @CsvSource({
    "/data/absent, NoSuchKey",
    "/files/absent, NoSuchKey",
    "/files/sub, NoSuchKey",
    "/files/sub/inside.txt/more, NoSuchKey",
    "/absent/key, NoSuchBucket"
  })
  void whatIsMissingIsA404(String path, String code) {
    for (Service worker : cluster.runningWorkers()) {
      assertError(worker.get(path), 404, code);
      assertThat(Http.call("HEAD", worker.uri(path)).status()).isEqualTo(404);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "100, bytes=100-, 416, 0, 0",
    "100, bytes=5000000000-5000000001, 416, 0, 0",
    "100, bytes=-0, 416, 0, 0",
    "0, bytes=0-0, 416, 0, 0",
    "0, bytes=-5, 200, 0, 0",
    "100, bytes=-500, 206, 0, 100",
    "100, bytes=90-500, 206, 90, 100",
    "100, bytes=99-, 206, 99, 100",
    "100, bytes=9-5, 200, 0, 100",
    "100, bytes=a-b, 200, 0, 100",
    "100, pages=1-2, 200, 0, 100"
  })
  void rangesAtAndPastTheEdgeFollowS3(int size, String range, int status, int start, int end) {
    for (Service worker : cluster.runningWorkers()) {
      String key = "edge/" + worker + "/" + size + "/" + range;
      Content content = ufs.put(key, size);
      for (int coldThenWarm = 0; coldThenWarm < 2; coldThenWarm++) {
        Reply reply = worker.get("/data/" + key, "Range", range);
        if (status == 416) {
          assertError(reply, 416, "InvalidRange");
        } else {
          assertThat(reply.status()).isEqualTo(status);
          content.assertRange(start, end, reply.body());
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../outside.txt",
        "sub/../../outside.txt",
        "%2e%2e/outside.txt",
        "..%2foutside.txt",
        "%252e%252e/outside.txt",
        "..%5coutside.txt",
        "%c0%ae%c0%ae/outside.txt",
        "sub/inside.txt%00",
        "ABSOLUTE",
        "file-link",
        "folder-link/outside.txt"
      })
  void noPathLeavesADirectoryMount(String key) throws IOException {
    String target = "/files/" + key.replace("ABSOLUTE", outside.toString());
    for (Service worker : cluster.runningWorkers()) {
      String request = Http.rawGet(target, "Connection: close");
      assertThat(Http.raw(worker.endpoint(), request))
          .startsWith("HTTP/1.1 4")
          .doesNotContain(OUTSIDE_TEXT);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "../", "folder-link/"})
  void noListingLeavesADirectoryMount(String prefix) {
    Reply reply =
        Http.get(URI.create(cluster.worker(0).uri("/files") + "?list-type=2&prefix=" + prefix));
    assertThat(reply.status()).isLessThan(500);
    assertThat(reply.text()).doesNotContain("outside.txt", "file-link");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nonsense\r\n\r\n",
        "GET /data/%zz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
      })
  void aMalformedRequestIsA400(String request) throws IOException {
    assertThat(Http.raw(cluster.worker(0).endpoint(), request)).startsWith("HTTP/1.1 400");
  }

  @Test
  void aWriteIsRefused() {
    Reply reply = Http.call("DELETE", cluster.worker(0).uri("/files/sub/inside.txt"));
    assertThat(reply.status()).isIn(403, 405, 501);
    assertThat(cluster.worker(0).get("/files/sub/inside.txt").text()).isEqualTo("inside");
  }

  @ParameterizedTest
  @CsvSource({"500, InternalError", "503, SlowDown", "404, NoSuchBucket"})
  void aFailingUfsIsA5xxUntilItRecovers(int status, String code) throws Exception {
    String key = "failing-" + status;
    Content content = ufs.put(key, KIB);
    ufs.inject(key, new Fault.Status(status, code));
    together(
        4,
        i ->
            () -> {
              Reply reply =
                  Http.call(i < 2 ? "GET" : "HEAD", cluster.worker(i % 2).uri("/data/" + key));
              assertThat(reply.status()).isBetween(500, 599);
            });
    ufs.heal(key);
    assertServes(cluster.worker(0).uri("/data/" + key), content);
  }

  @Test
  void aUfsThatDeniesAccessIsNotA404() {
    ufs.put("denied", KIB);
    ufs.inject("denied", new Fault.Status(403, "AccessDenied"));
    for (Service worker : cluster.runningWorkers()) {
      assertThat(worker.get("/data/denied").status()).matches(s -> s == 403 || s >= 500);
    }
  }

  @Test
  void aBodyThatTheUfsCutsShortNeverLooksWhole() throws Exception {
    Content small = ufs.put("cut-small", 100 * KIB);
    ufs.inject("cut-small", new Fault.CutAt(50 * KIB));
    Content large = ufs.put("cut-large", 9 * MIB);
    ufs.inject("cut-large", new Fault.CutAt(5 * MIB + 7));
    together(
        4,
        i ->
            () -> {
              Service worker = cluster.worker(i % 2);
              if (i < 2) {
                assertThat(worker.get("/data/cut-small").status()).isBetween(500, 599);
                return;
              }
              try (InputStream body = openWhole(worker.uri("/data/cut-large"), large)) {
                assertThatIOException().isThrownBy(() -> large.assertRange(0, large.size(), body));
              }
            });
    ufs.heal("cut-small");
    ufs.heal("cut-large");
    assertServes(cluster.worker(0).uri("/data/cut-small"), small);
    assertServes(cluster.worker(0).uri("/data/cut-large"), large);
  }

  @Test
  void aUfsThatIgnoresRangesCannotPoisonTheCache() {
    Content content = ufs.put("no-ranges", 3 * MIB);
    ufs.inject("no-ranges", new Fault.IgnoreRange());
    String range = Http.range(2 * MIB, 2 * MIB + 10);
    for (Service worker : cluster.runningWorkers()) {
      assertThat(worker.get("/data/no-ranges", "Range", range).status()).isBetween(500, 599);
    }
    ufs.heal("no-ranges");
    content.assertIs(cluster.worker(0).get("/data/no-ranges").body());
  }

  @Test
  void aBadPropertyStopsTheStart() {
    assertRefused(cluster.newWorker().set("metadata.ttl", "soon"), "metadata.ttl", "soon");
    assertRefused(cluster.newCoordinator().set("metadata.tll", "1s"), "metadata.tll");
  }

  @Test
  void aUsedPortStopsTheStart() {
    int used = ufs.endpoint().getPort();
    assertRefused(cluster.newWorker().set("worker.rest.port", used), "" + used);
    assertRefused(cluster.newWorker().set("worker.web.port", used), "" + used);
    assertRefused(cluster.newCoordinator().set("coordinator.web.port", used), "" + used);
  }

  @Test
  void anUnusableCacheFolderStopsTheStart() {
    // Below a file, since permissions do not stop root.
    Path unwritable = outside.resolve("cache");
    assertRefused(cluster.newWorker().set("worker.page.store.dirs", unwritable), "" + unwritable);
    Path taken = cluster.worker(0).cacheFolder();
    assertRefused(
        cluster.newWorker().set("worker.page.store.dirs", taken), "" + taken, "another worker");
  }

  private static void assertRefused(Service service, String... named) {
    Child.Exit exit = service.launch().process().awaitExit();
    assertThat(exit.status()).isEqualTo(1);
    assertThat(exit.err()).contains(named);
    assertThat(exit.out() + exit.err()).doesNotContain("\tat ");
  }

  private static void assertError(Reply reply, int status, String code) {
    assertThat(reply.text()).contains("<Error>", "<Code>" + code + "</Code>");
    assertThat(reply.status()).isEqualTo(status);
  }
}
