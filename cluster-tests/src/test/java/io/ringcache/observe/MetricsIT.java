package io.ringcache.observe;

import static org.assertj.core.api.Assertions.assertThat;

import io.restassured.RestAssured;
import io.restassured.path.json.JsonPath;
import io.restassured.specification.RequestSpecification;
import io.ringcache.harness.Checkout;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Fault;
import io.ringcache.harness.Http;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The metrics, the logs, and what the ring page and Prometheus read from a coordinator. */
class MetricsIT {
  private static final int MIB = 1 << 20;

  @RegisterExtension static final Sandbox sandbox = new Sandbox();
  private static Cluster cluster;
  private static Service coordinator;
  private static CountingS3 ufs;

  @BeforeAll
  static void start() {
    cluster = new Cluster(sandbox).set("ring.stripe.size", "4MB").set("log.format", "json");
    cluster.set("cluster.expected.workers", 3).set("worker.failure.detection.timeout", "30min");
    coordinator = cluster.start(3).newCoordinator().start();
    ufs = cluster.mountCountingS3("data");
  }

  @Test
  void theDocsListExactlyTheMetricsThatEachServiceHas() throws IOException {
    String docs = Files.readString(Checkout.root().resolve("docs/metrics.md"));

    for (Map.Entry<String, Service> service :
        Map.of("worker", cluster.worker(0), "coordinator", coordinator).entrySet()) {
      String scrape = service.getValue().metrics().text();
      assertThat(matches("(?m)^(ringcache_\\w+?)(?:_bucket|_count|_sum)?\\{", scrape))
          .containsExactlyInAnyOrderElementsOf(
              matches(
                  "(?m)^\\| `(ringcache_\\w+)[^|]*\\| (?:both|" + service.getKey() + ") \\|",
                  docs));
      assertThat(scrape.lines().filter(line -> !line.startsWith("#") && !line.isEmpty()))
          .allMatch(line -> line.contains("cluster=\"default\""));
    }
  }

  @Test
  void theByteCountersAgreeWithTheClientsAndTheUfs() {
    long readBefore = cluster.sum("ringcache_read_bytes_total");
    Random random = new Random(8);
    long received = 0;
    for (int i = 0; i < 12; i++) {
      Content content = ufs.put("counted/" + i, 1L + random.nextInt(i % 3 == 0 ? 20 * MIB : 9000));
      long start = random.nextLong(content.size());
      String path = "/data/counted/" + i;
      received +=
          cluster.worker(i).get(path, "Range", Http.range(start, content.size())).body().length;
      received += cluster.worker(i + 1).get(path).body().length;
      received += cluster.worker(i + 2).get(path).body().length;
    }
    ufs.put("loaded/a", 5 * MIB);
    cluster.run("job", "load", "--path=/data/loaded", "--submit", "--wait").succeeded();

    assertThat(cluster.sum("ringcache_read_bytes_total") - readBefore).isEqualTo(received);
    assertThat(cluster.sum("ringcache_ufs_bytes_total")).isEqualTo(ufs.bytesSent());
    assertThat(cluster.sum("ringcache_ufs_bytes_total", "cause", "load")).isEqualTo(5 * MIB);
  }

  @Test
  void aFailingUfsIsCountedAndLoggedOnceInJson() {
    ufs.put("denied", 1);
    ufs.inject("denied", new Fault.Status(403, "AccessDenied"));
    for (int i = 0; i < 20; i++) {
      assertThat(cluster.worker(i).get("/data/denied").status()).isEqualTo(403);
    }

    assertThat(cluster.sum("ringcache_ufs_errors_total", "reason", "denied")).isEqualTo(20);
    List<String> messages =
        cluster.runningWorkers().stream()
            .flatMap(worker -> worker.process().out().lines())
            .map(line -> JsonPath.from(line).getString("message"))
            .toList();
    assertThat(messages).filteredOn(line -> line.startsWith("The UFS of /data failed")).hasSize(1);
    assertThat(messages).anyMatch(line -> line.matches("Worker .* at .* is ONLINE"));
  }

  @Test
  void theStripesOfAFileShowTheirOwnersAndWhatIsCached() {
    ufs.put("a b&c", 9 * MIB);
    cluster.worker(0).get("/data/a b&c", "Range", Http.range(4 * MIB, 4 * MIB + 10));

    JsonPath file = api().queryParam("path", "s3://origin/a b&c").get("/stripes").jsonPath();

    assertThat(file.getList("stripes.cachedBytes")).containsExactly(0, MIB, 0);
    assertThat(file.getList("stripes.workerId"))
        .isEqualTo(
            JsonPath.from(cluster.run("fs", "location", "/data/a b&c", "--format=JSON").out())
                .getList("stripes.workerId"));
    for (String bad : List.of("/data/none", "/data", "/other/a", "ftp://a/b", "")) {
      api().queryParam("path", bad).get("/stripes").then().statusCode(400);
    }
  }

  @Test
  void theReadOnlyTokenListsTheTargetsAndChangesNothing() {
    String token = "Bearer " + cluster.run("token", "--read-only").succeeded().out().strip();

    assertThat(
            api()
                .header("Authorization", token)
                .get("/targets")
                .jsonPath()
                .getList("targets.flatten()"))
        .containsExactlyInAnyOrderElementsOf(
            cluster.runningWorkers().stream()
                .map(worker -> worker.webEndpoint().getAuthority())
                .toList());
    api().header("Authorization", token).delete("/mounts/data").then().statusCode(401);
    assertThat(Http.get(coordinator.webEndpoint().resolve("/")).text())
        .contains("<title>ringcache");
    assertThat(Http.get(coordinator.webEndpoint().resolve("/page/main.js")).header("Content-Type"))
        .startsWith("text/javascript");
  }

  private static RequestSpecification api() {
    return RestAssured.given().baseUri(coordinator.webEndpoint().toString()).basePath("/api/v1");
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(found -> found.group(1))
        .distinct()
        .toList();
  }
}
