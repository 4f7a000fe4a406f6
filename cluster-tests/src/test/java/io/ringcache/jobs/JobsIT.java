package io.ringcache.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.not;

import io.restassured.path.json.JsonPath;
import io.ringcache.harness.Child;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Fault;
import io.ringcache.harness.Http;
import io.ringcache.harness.Metrics;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Jobs and the REST API on a healthy cluster. Each test has a folder of its own. */
class JobsIT {
  private static final long MB = 1 << 20;
  private static final Map<String, ?> SKIP = Map.of("skipIfExists", true);

  @RegisterExtension static final Sandbox sandbox = new Sandbox();

  private static Cluster cluster;
  private static CountingS3 ufs;
  private static JobApi api;

  @BeforeAll
  static void start() {
    cluster =
        new Cluster(sandbox)
            .set("ring.stripe.size", "4MB")
            .set("worker.page.store.sizes", "200MB")
            .set("metadata.ttl", "1hr");
    var coordinator = cluster.newCoordinator().launch();
    ufs = cluster.start(2).mountCountingS3("data");
    api = JobApi.of(cluster, coordinator.awaitReady());
  }

  @BeforeEach
  void resetCounts() {
    ufs.resetCounts();
  }

  @Test
  void afterSuccessReadsCostTheUfsNothing() {
    DataSet data =
        new DataSet(ufs, "all")
            .putMany(1100, 100)
            .put("big", 21 * MB + 5)
            .put("a b/é+%", 7)
            .put("empty", 0);
    ufs.put("all-but-not-this", 1000);

    Child.Exit exit =
        cluster.run(
            "job", "load", "--path", "s3://origin/all/", "--submit", "--wait", "--partial-listing");

    assertThat(exit.succeeded().out())
        .contains("Progress for loading path 's3://origin/all/':", "Job State: SUCCEEDED")
        .contains("Files Processed: 1103", "Inodes Processed: 1103", "Files Failed: 0")
        .contains("Bytes Loaded: 21.1MiB", "Throughput: ");
    assertThat(ufs.bytesSent()).isEqualTo(data.bytes());
    data.assertCached(cluster.worker(0));
    String cached =
        cluster.run("fs", "check-cached", data.path(), "--format", "JSON").succeeded().out();
    assertThat(JsonPath.from(cached).getLong("cachedBytes")).as(cached).isEqualTo(data.bytes());
    assertThat(cluster.sum("ringcache_ufs_bytes_total", "cause", "load"))
        .isGreaterThanOrEqualTo(data.bytes());
    Metrics metrics = api.coordinator().metrics();
    assertThat(metrics.sum("ringcache_job_loaded_bytes_total"))
        .isGreaterThanOrEqualTo((double) data.bytes());
    assertThat(metrics.sum("ringcache_jobs", "type", "LOAD", "state", "SUCCEEDED")).isPositive();
  }

  @Test
  void skippingIsExactToThePageAndReplacesWhatChanged() {
    DataSet data = new DataSet(ufs, "skip").put("part", 10 * MB).put("changes", 2 * MB);
    cluster.worker(0).get("/data/skip/part", "Range", Http.range(5 * MB, 5 * MB + 10));
    cluster.worker(0).get("/data/skip/changes");
    cluster.worker(1).get("/data/skip/changes");
    data.put("changes", 2 * MB);
    ufs.resetCounts();

    JsonPath job = api.succeeds(api.load(data.path(), SKIP));

    assertThat(ufs.bytesSent()).isEqualTo(11 * MB).isEqualTo(job.getLong("bytesLoaded"));
    data.assertCached(cluster.worker(0));
    data.assertCached(cluster.worker(1));
    ufs.resetCounts();
    api.succeeds(api.load(data.path(), SKIP));
    assertThat(ufs.requests()).noneMatch(request -> request.key().startsWith("skip/"));
  }

  @Test
  void aFileThatChangesOrGoesDuringTheJobIsFollowed() {
    DataSet data = new DataSet(ufs, "moving").put("changes", 9 * MB);
    ufs.put("moving/goes", 100);
    ufs.inject("moving/changes", new Fault.Latency(Duration.ofSeconds(2)));
    ufs.inject("moving/goes", new Fault.Latency(Duration.ofSeconds(2)));
    String id = api.load(data.path(), Map.of());
    Waiting.await("the fetches begin")
        .until(() -> ufs.requests().stream().anyMatch(r -> r.key().equals("moving/goes")));

    data.put("changes", 10 * MB);
    ufs.delete("moving/goes");
    ufs.heal("moving/changes");
    ufs.heal("moving/goes");

    assertThat(api.succeeds(id).getLong("filesProcessed")).isEqualTo(1);
    data.assertCached(cluster.worker(0));
  }

  @Test
  void verifyLoadsWhatIsNewAndASecondSubmissionJoins() {
    DataSet data = new DataSet(ufs, "verify").put("slow", MB);
    Fault.StallAt stall = ufs.inject("verify/slow", new Fault.StallAt(10));
    String id = api.load(data.path(), Map.of("verify", true));
    Waiting.await("the fetch begins").until(() -> ufs.bytesSent() > 0);
    data.put("new", 1000);

    api.call()
        .body("{\"type\":\"load\",\"path\":\"s3://origin/verify/\"}")
        .post("/jobs")
        .then()
        .statusCode(200)
        .body("id", equalTo(id));
    String filtered = api.load(data.path() + "/slow", Map.of("fileFilterRegx", ".*ow"));
    api.call()
        .contentType("application/json")
        .body(Map.of("type", "load", "path", data.path() + "/slow"))
        .post("/jobs")
        .then()
        .statusCode(400);
    stall.release();
    api.succeeds(filtered);

    assertThat(api.succeeds(id).getLong("filesProcessed")).isEqualTo(2);
    assertThat(ufs.bytesSent()).as("%s", ufs.requests()).isEqualTo(data.bytes());
    data.assertCached(cluster.worker(0));
  }

  @Test
  void aFilterAndMetadataOnlyLoadNoMoreThanTheySay() {
    new DataSet(ufs, "some").put("a.csv", 100).put("deep/b.csv", 20).put("c.csv.bak", 3);

    api.succeeds(api.load("/data/some", Map.of("metadataOnly", true)));
    assertThat(ufs.bytesSent()).isZero();
    ufs.resetCounts();
    assertThat(Http.call("HEAD", cluster.worker(0).uri("/data/some/a.csv")).status())
        .isEqualTo(200);
    assertThat(ufs.requests()).isEmpty();

    api.succeeds(api.load("/data/some", Map.of("fileFilterRegx", ".*\\.csv")));
    assertThat(ufs.bytesSent()).isEqualTo(120);
    assertThat(
            api.fails(api.load("/data/some", Map.of("fileFilterRegx", "csv"))).getString("message"))
        .contains("matches no file");
  }

  @Test
  void aFileOfADirectoryLoadsStraightAfterItIsWritten() throws IOException {
    Path folder = cluster.mountFolder("disk");
    Content content = new Content(1, 6 * MB);
    content.writeTo(folder.resolve("sub/fresh"));

    api.succeeds(api.load("/disk/sub/fresh", Map.of()));

    long before = cluster.sum("ringcache_ufs_bytes_total");
    content.assertIs(cluster.worker(0).get("/disk/sub/fresh").body());
    assertThat(cluster.sum("ringcache_ufs_bytes_total")).isEqualTo(before);
  }

  @Test
  void bandwidthIsKeptToAndAStopEndsTheFetching() {
    DataSet data = new DataSet(ufs, "paced").putMany(600, 64 * 1024);
    String id = api.load(data.path(), Map.of("bandwidth", "256KB"));
    JsonPath running =
        api.await(id, "it makes progress", job -> job.getLong("filesProcessed") >= 8);
    assertThat(running.getLong("totalBytes")).isEqualTo(data.bytes());

    assertThat(cluster.run("job", "load", "--path", data.path(), "--stop").succeeded().out())
        .contains("stopped");

    long sent = awaitQuietUfs();
    Duration ran =
        Duration.between(
            Instant.parse(running.getString("startedAt")),
            Instant.parse(api.job(id).getString("endedAt")));
    // Two workers, and a few seconds of batches that were in flight at the stop.
    assertThat(sent).isLessThan(2 * 256 * 1024 * (ran.toSeconds() + 4));
    assertThat(
            cluster
                .run("job", "list", "--job-state", "stopped", "--job-type", "LOAD")
                .succeeded()
                .out()
                .lines())
        .hasSize(2)
        .last()
        .asString()
        .contains("STOPPED", "/data/paced");
  }

  private static long awaitQuietUfs() {
    long[] last = {-1};
    Waiting.await("the UFS is quiet")
        .pollInterval(Duration.ofMillis(1500))
        .until(() -> last[0] == (last[0] = ufs.bytesSent()));
    return last[0];
  }

  @Test
  void unreadableFilesAreNamedAndTheRestAreLoaded() {
    DataSet rest = new DataSet(ufs, "mixed").putMany(20, 1000);
    ufs.put("mixed/f0005-denied", 1000);
    ufs.inject("mixed/f0005-denied", new Fault.Status(403, "AccessDenied"));

    Child.Exit exit =
        cluster.run("job", "load", "--path", rest.path(), "--submit", "--wait", "--verbose");

    assertThat(exit.status()).isEqualTo(1);
    assertThat(exit.out())
        .contains("Job State: FAILED", "Files Failed: 1", "/data/mixed/f0005-denied: ");
    assertThat(exit.err()).contains("1 of 21 files");
    rest.assertCached(cluster.worker(0));
  }

  @Test
  void aJobThatDoesNotFitSaysSoAndEvictsNoneOfItsOwn() {
    DataSet data = new DataSet(ufs, "huge").put("file", 600 * MB);

    JsonPath job = api.fails(api.load(data.path(), Map.of()));

    assertThat(job.getString("message")).contains("does not fit on worker", "200.0MiB");
    assertThat(awaitQuietUfs()).isLessThan(400 * MB);
    api.succeeds(api.free(data.path()));
  }

  @Test
  void badInputFailsAtOnce() {
    Child.Exit outside = cluster.run("job", "load", "--path", "/nowhere/x", "--submit");
    assertThat(outside.status()).isEqualTo(1);
    assertThat(outside.err()).contains("outside every mount").hasLineCount(1);
    assertThat(cluster.run("job", "load", "--path", "/data").status()).isEqualTo(2);

    Map.of(
            "\"path\":\"/data/absent\"", "matches no file",
            "\"path\":\"s3://other/x\"", "outside every mount",
            "\"path\":\"/data\",\"fileFilterRegx\":\"(a\"", "Bad pattern",
            "\"path\":\"/data\",\"fileFilterRegx\":\"((a{1000}){1000}){1000}\"", "too large",
            "\"path\":\"/data\",\"bandwidth\":\"fast\"", "Bad bandwidth",
            "\"path\":\"/data\",\"verfy\":true", "Unknown field",
            "\"path\":7", "must be a string",
            "\"path\":", "not valid JSON")
        .forEach(
            (fields, cause) ->
                api.call()
                    .body("{\"type\":\"LOAD\"," + fields + "}")
                    .post("/jobs")
                    .then()
                    .statusCode(400)
                    .body("message", containsString(cause)));
    assertThat(api.fails(api.free("/data/absent")).getString("message"))
        .contains("matches no file");
  }

  @Test
  void aFreeDropsThePagesAndTheMetadataOfItsPathAlone() {
    DataSet freed = new DataSet(ufs, "free").put("a", 9 * MB).put("sub/b", 100);
    DataSet kept = new DataSet(ufs, "free2").put("a", 1000);
    freed.ufsBytesToRead(cluster.worker(0));
    kept.ufsBytesToRead(cluster.worker(0));
    freed.put("sub/b", 100);

    Child.Exit exit = cluster.run("job", "free", "--path", freed.path(), "--submit", "--wait");

    assertThat(exit.succeeded().out()).contains("Job State: SUCCEEDED", "Bytes Freed: 9.0MiB");
    assertThat(freed.ufsBytesToRead(cluster.worker(0))).isEqualTo(freed.bytes());
    kept.assertCached(cluster.worker(0));
  }

  @Test
  void curlSubmitsAJobAsTheManualShows() throws IOException {
    DataSet data = new DataSet(ufs, "curl é+%").put("a", 100);
    Path body = sandbox.folder("curl").resolve("job.json");
    Files.writeString(body, "{\"type\": \"LOAD\", \"path\": \"" + data.path() + "\"}");
    List<String> curl =
        List.of(
            "curl",
            "-sS",
            "-H",
            "Authorization: Bearer " + api.token(),
            api.coordinator().webEndpoint().resolve("/api/v1/jobs").toString(),
            "-d",
            "@" + body);

    String reply = sandbox.start("curl", sandbox.isolated(curl)).awaitExit().succeeded().out();

    assertThat(JsonPath.from(reply).getString("path")).as(reply).isEqualTo(data.path());
    api.succeeds(JsonPath.from(reply).getString("id"));
    data.assertCached(cluster.worker(0));
    Files.writeString(body, " ".repeat(70_000) + "{}");
    List<String> withHead =
        Stream.concat(
                curl.stream(),
                Stream.of("-i", "--expect100-timeout", "30", "-H", "Expect: 100-continue"))
            .toList();
    assertThat(sandbox.start("curl", sandbox.isolated(withHead)).awaitExit().out())
        .contains(" 413 ");
  }

  @Test
  void aWebPageCanNeitherReadNorChange() throws IOException {
    api.withoutToken().get("/workers").then().statusCode(200).body("workers", hasSize(2));
    api.withoutToken().header("Origin", "null").get("/workers").then().statusCode(401);
    String rebound =
        "GET /api/v1/mounts HTTP/1.1\r\nHost: site.invalid\r\nConnection: close\r\n\r\n";
    assertThat(Http.raw(api.coordinator().webEndpoint(), rebound)).startsWith("HTTP/1.1 401");
    api.withoutToken()
        .body("{\"type\":\"FREE\",\"path\":\"/data\"}")
        .post("/jobs")
        .then()
        .statusCode(401)
        .body("message", containsString("ringcache token"));
    api.withoutToken()
        .header("Authorization", "Bearer 00")
        .delete("/mounts/data")
        .then()
        .statusCode(401);
  }

  @Test
  void theApiManagesWorkersMountsAndTheRing() throws IOException {
    api.call().get("/ring").then().statusCode(200).body("settings.mode", equalTo("dynamic"));
    api.call().delete("/workers/" + cluster.worker(0).id()).then().statusCode(409);
    api.call().delete("/workers/" + UUID.randomUUID()).then().statusCode(200);
    api.call().delete("/workers/7").then().statusCode(400);
    api.call().get("/jobs/load-0").then().statusCode(404);
    api.call().get("/nothing").then().statusCode(404);

    Map<String, ?> mount = Map.of("ufsUri", ufs.ufsUri() + "/x", "options", ufs.mountOptions());
    api.call()
        .contentType("application/json")
        .body(mount)
        .put("/mounts/rest")
        .then()
        .statusCode(200);
    api.call()
        .get("/mounts")
        .then()
        .body("mounts.path", hasItem("/rest"))
        .body(not(containsString("counting-secret")));
    api.call().delete("/mounts/rest").then().statusCode(200);
    api.call().delete("/mounts/rest").then().statusCode(404);
    api.withoutToken()
        .get("/openapi.yaml")
        .then()
        .statusCode(200)
        .body(containsString("operationId: submitJob"));
  }
}
