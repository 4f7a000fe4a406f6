package io.ringcache.observe;

import static org.assertj.core.api.Assertions.assertThat;

import io.restassured.RestAssured;
import io.restassured.path.json.JsonPath;
import io.ringcache.harness.Checkout;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.FreePorts;
import io.ringcache.harness.Http;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The shipped scrape configuration, rules and dashboards, with a real Prometheus. */
class PrometheusLongRun {
  private static final Path MONITORING = Checkout.root().resolve("k8s/monitoring");
  private static final Path CHART = Checkout.root().resolve("k8s/chart/monitoring");

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private final URI prometheus = Http.loopback(FreePorts.take());

  @Test
  void eachAlertFiresAndClearsAndHasARunbook() throws IOException {
    promtool("check", "rules", "--lint-fatal", "" + CHART.resolve("alerts.yaml"));
    promtool("test", "rules", "" + MONITORING.resolve("alerts-test.yaml"));

    String tests = Files.readString(MONITORING.resolve("alerts-test.yaml"));
    String runbooks = Files.readString(Checkout.root().resolve("docs/runbooks.md"));
    assertThat(inRules("- alert: (\\w+)"))
        .isNotEmpty()
        .allSatisfy(
            alert -> {
              assertThat(tests).contains("alertname: " + alert);
              assertThat(runbooks).contains("## " + alert + "\n");
            });
  }

  @Test
  void everyPanelHasDataThroughLoadAKillADrainAndAJob() throws Exception {
    Cluster cluster =
        new Cluster(sandbox).set("s3.access.key", "key").set("s3.secret.key", "secret");
    cluster
        .set("s3.anonymous", true)
        .set("cluster.expected.workers", 4)
        .set("worker.failure.detection.timeout", "3s")
        .start(4);
    CountingS3 ufs = cluster.mountCountingS3("data");
    IntStream.range(0, 100).forEach(i -> ufs.put("set/" + i, 100_000));
    startPrometheus(cluster, cluster.newCoordinator().start());
    Waiting.await("all are scraped")
        .ignoreExceptions()
        .until(() -> values("sum(up)").equals(List.of(5.0)));

    Runnable load =
        () -> IntStream.range(0, 100).forEach(i -> cluster.worker(0).get("/data/set/" + i));
    load.run();
    cluster.worker(3).process().kill();
    load.run();
    cluster.run("process", "drain-worker", "-n", "" + cluster.worker(2).id()).succeeded();
    Waiting.await("the lease ends")
        .until(() -> values("ringcache_workers_lost_total").equals(List.of(1.0)));
    cluster.run("job", "load", "--path=/data/set", "--submit", "--wait").succeeded();
    load.run();

    Waiting.await("the alert")
        .until(
            () ->
                !values("ALERTS{alertname='RingcacheWorkerLost', alertstate='firing'}").isEmpty());
    for (String moved :
        List.of("ufs_fallback_total", "handoff_bytes_total", "job_loaded_bytes_total")) {
      Waiting.await(moved)
          .until(() -> !values("sum(rate(ringcache_%s[5m])) > 0".formatted(moved)).isEmpty());
    }
    assertThat(inRules("\\b(ringcache_\\w+)"))
        .allSatisfy(metric -> assertThat(values(metric)).as(metric).isNotEmpty());
    for (String dashboard : List.of("cluster.json", "worker.json")) {
      List<String> queries =
          JsonPath.from(CHART.resolve("dashboards/" + dashboard).toFile())
              .getList("panels.targets.flatten().expr");
      assertThat(queries)
          .isNotEmpty()
          .allSatisfy(
              query -> {
                String filled =
                    query
                        .replace("$cluster", "default")
                        .replace("$worker", ".*")
                        .replace("$__rate_interval", "5m")
                        .replace("$instance", cluster.worker(0).webEndpoint().getAuthority());
                assertThat(values(filled)).as(query).isNotEmpty().allMatch(Double::isFinite);
              });
    }
  }

  private void startPrometheus(Cluster cluster, Service coordinator) throws IOException {
    Path folder = sandbox.folder("prometheus");
    String shipped = Files.readString(MONITORING.resolve("prometheus.yml"));
    Path config =
        Files.writeString(
            folder.resolve("prometheus.yml"),
            shipped
                .replace("coordinator-1:19999", coordinator.webEndpoint().getAuthority())
                .replace("/etc/prometheus", "" + folder)
                .replace("15s", "1s"));
    Files.copy(CHART.resolve("alerts.yaml"), folder.resolve("alerts.yaml"));
    Files.writeString(
        folder.resolve("ringcache-token"), cluster.run("token", "--read-only").succeeded().out());
    sandbox.start(
        "prometheus",
        sandbox.isolated(
            List.of(
                "prometheus",
                "--config.file=" + config,
                "--storage.tsdb.path=" + folder.resolve("data"),
                "--web.listen-address=" + prometheus.getAuthority())));
  }

  private List<Double> values(String query) {
    List<String> values =
        RestAssured.given()
            .queryParam("query", query)
            .get(prometheus.resolve("/api/v1/query"))
            .then()
            .statusCode(200)
            .extract()
            .jsonPath()
            .getList("data.result.collect { it.value[1] }");
    return values.stream().map(Double::valueOf).toList();
  }

  private static List<String> inRules(String pattern) throws IOException {
    return Pattern.compile(pattern)
        .matcher(Files.readString(CHART.resolve("alerts.yaml")).replaceAll("cluster:\\S+", ""))
        .results()
        .map(found -> found.group(1))
        .distinct()
        .toList();
  }

  private void promtool(String... arguments) {
    sandbox
        .start(
            "promtool",
            sandbox.isolated(Stream.concat(Stream.of("promtool"), Stream.of(arguments)).toList()))
        .awaitExit()
        .succeeded();
  }
}
