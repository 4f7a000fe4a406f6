package io.ringcache.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import io.restassured.RestAssured;
import io.restassured.specification.RequestSpecification;
import io.ringcache.harness.Child;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DrainIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private final WarmCluster warm = new WarmCluster(sandbox);
  private final Cluster cluster = warm.cluster;

  @Test
  void twoWorkersDrainTogetherStayUpUnreadyAndLeaveAStaticRingWhenStopped() {
    warm.set("user.dynamic.consistent.hash.ring.enabled", false)
        .start(4, 0.35)
        .readThrough(cluster.worker(0));

    cluster.run("process", "drain-worker", "-n", warm.id(2), warm.id(3)).succeeded();

    assertThat(nodes())
        .containsPattern(warm.id(2) + ".* DRAINED")
        .containsPattern(warm.id(3) + ".* DRAINED");
    for (Service drained : List.of(cluster.worker(2), cluster.worker(3))) {
      assertThat(drained.isUp("live")).isTrue();
      assertThat(drained.isUp("ready")).isFalse();
      drained.process().stop();
    }
    assertThat(nodes()).doesNotContain(warm.id(2), warm.id(3));
    warm.assertAllInPlace();
  }

  @Test
  void aCancelledDrainCostsNothing() {
    warm.set("handoff.bandwidth", "100KB").start(3, 0.4).readThrough(cluster.worker(0));
    Child drain =
        sandbox.start("drain", cluster.command("process", "drain-worker", "-n", warm.id(1)));
    Waiting.await("pages move").until(() -> cluster.sum(WarmCluster.MOVED) > 200_000);
    assertThat(nodes()).containsPattern(warm.id(1) + ".* DRAINING");

    cluster.run("process", "drain-worker", "--cancel", "-n", warm.id(1)).succeeded();

    assertThat(drain.awaitExit().err()).contains("was cancelled");
    cluster.worker(1).awaitReady();
    warm.assertAllInPlace();
    assertThat(cluster.worker(1).metrics().sum(WarmCluster.MOVED)).as("bytes sent back").isZero();
  }

  @Test
  void aDrainIntoFullWorkersGoesAheadAndSaysWhatIsDropped() {
    warm.start(3, 0.8);
    long planned = warm.json("ring", "plan", "--remove", warm.id(2)).get("droppedBytes").asLong();

    String said = cluster.run("process", "drain-worker", "-n", warm.id(2)).succeeded().out();

    assertThat(said).contains("of the coldest pages will be dropped");
    cluster.worker(2).process().stop();
    long dropped = warm.totalBytes() - cluster.sum("ringcache_cache_used_bytes");
    assertThat(dropped).isBetween(planned * 4 / 5, planned * 5 / 4);
  }

  @Test
  void aDrainWaitsForAnOfflineOwnerAndSaysSo() {
    warm.set("user.dynamic.consistent.hash.ring.enabled", false).start(3, 0.2);
    cluster.worker(0).process().stop();

    Child drain =
        sandbox.start("drain", cluster.command("process", "drain-worker", "-n", warm.id(1)));

    drain.await(
        "the reason", Waiting.USUAL_LIMIT, () -> drain.log().contains(warm.id(0) + " is OFFLINE"));
    cluster.worker(0).start();
    drain.awaitExit().succeeded();
    warm.assertAllInPlace();
  }

  @Test
  void theLastWorkerDrainsByForceAndReadsGoOn() {
    warm.start(1, 0.02);

    cluster.run("process", "drain-worker", "--force", "-n", warm.id(0)).succeeded();

    warm.objects.forEach((path, content) -> content.assertIs(cluster.worker(0).get(path).body()));
    assertThat(cluster.sum("ringcache_ufs_fallback_total", "reason", "no_workers")).isPositive();
  }

  @Test
  void theRestApiDrainsCancelsAndSetsTheRing() {
    warm.start(2, 0.1);
    Service coordinator = cluster.newCoordinator().start();
    String token = cluster.run("token").succeeded().out().strip();
    Supplier<RequestSpecification> api =
        () ->
            RestAssured.given()
                .baseUri(coordinator.webEndpoint() + "/api/v1")
                .contentType("application/json")
                .header("Authorization", "Bearer " + token);
    String drain = "{\"workers\": [\"%s\"]}";

    api.get().body(drain.formatted(warm.id(1))).post("/drains").then().statusCode(200);
    api.get().body(drain.formatted(warm.id(1))).post("/drains").then().statusCode(200);
    api.get().body(drain.formatted(warm.id(0))).post("/drains").then().statusCode(409);
    Waiting.await("the drain")
        .until(() -> api.get().get("/workers").asString().contains("DRAINED"));
    api.get().delete("/drains/" + warm.id(1)).then().statusCode(200);
    api.get().body("{\"virtual-nodes\": 0}").patch("/ring").then().statusCode(400);
    api.get().body("{\"virtual-nodes\": 500}").patch("/ring").then().statusCode(200);

    assertThat(api.get().get("/ring").jsonPath().getInt("settings.virtualNodes")).isEqualTo(500);
    warm.assertAllInPlace();
  }

  private String nodes() {
    return cluster.run("info", "nodes").succeeded().out();
  }
}
