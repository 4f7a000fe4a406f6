package io.ringcache.members;

import static io.ringcache.members.Members.DYNAMIC;
import static io.ringcache.members.Members.PROVIDER;
import static io.ringcache.members.Members.TIMEOUT;
import static io.ringcache.members.Members.TOKENS;
import static io.ringcache.members.Members.awaitCounts;
import static io.ringcache.members.Members.count;
import static io.ringcache.members.Members.nodes;
import static io.ringcache.members.Members.ring;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.restassured.path.json.JsonPath;
import io.ringcache.harness.Checkout;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Metrics;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The ring's modes and settings, as Alluxio's guide to its hash ring describes them. */
class RingModesIT {
  private static final String OFFLINE_SHARE = "ringcache_ring_offline_share";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void aDynamicRingTakesInANewWorkerAndDropsAndPurgesADeadOne() throws IOException {
    Cluster cluster =
        new Cluster(sandbox)
            .set(TIMEOUT, "4s")
            .set("user.worker.list.refresh.interval", "2m")
            .set("cluster.expected.workers", 3)
            .start(2);
    Service coordinator = cluster.newCoordinator().start();
    Service reader = cluster.worker(0);
    DataSet data = new DataSet(cluster, 90);

    Service joiner = cluster.newWorker().start();
    long joined = System.nanoTime();
    List.of(reader, cluster.worker(1), coordinator).forEach(each -> awaitCounts(each, 3, 0));
    Duration spread = Duration.ofNanos(System.nanoTime() - joined);
    System.out.println("All had seen the join after " + spread.toMillis() + " ms");
    // Far sooner than the refresh interval. A JVM may still be loading classes.
    assertThat(spread).isLessThan(Duration.ofSeconds(Checkout.runsNative() ? 1 : 20));
    assertThat(nodes(cluster)).hasSize(3).contains(joiner.id() + " 127.0.0.1 ONLINE");
    assertThat(Collections.frequency(data.readThrough(reader), "HIT")).isGreaterThan(40);

    Metrics metrics = coordinator.metrics();
    assertThat(metrics.sum("ringcache_ring_ownership_ratio", "worker", joiner.id().toString()))
        .isCloseTo(1 / 3.0, within(0.01));
    assertThat(metrics.sum("ringcache_ring_imbalance_ratio")).isBetween(1.0, 1.03);
    assertThat(metrics.sum("ringcache_workers_expected")).isEqualTo(3);
    assertThat(metrics.sum("ringcache_workers_lost_total")).isZero();
    assertThat((metrics.text() + reader.metrics().text()).lines())
        .allMatch(line -> line.startsWith("#") || line.contains("cluster=\"default\""));

    joiner.process().kill();
    assertThat(count(reader, "ONLINE")).as("until its lease ends").isEqualTo(3);
    awaitCounts(reader, 2, 1);
    long dropped = System.nanoTime();
    assertThat(data.readThrough(reader)).containsOnly("HIT");
    awaitCounts(reader, 2, 0);
    assertThat(Duration.ofNanos(System.nanoTime() - dropped)).isGreaterThan(Duration.ofSeconds(3));
    assertThat(coordinator.metrics().sum("ringcache_workers_lost_total")).isOne();
    assertThat(coordinator.metrics().series("ringcache_ring_ownership_ratio")).hasSize(2);
  }

  @Test
  void aStaticRingKeepsAnOfflineWorkersPlaceUntilItIsRemoved() throws Exception {
    Cluster cluster = new Cluster(sandbox).set(TIMEOUT, "3s").set(DYNAMIC, false).start(4);
    Service coordinator = cluster.newCoordinator().start();
    Service reader = cluster.worker(0);
    Service down = cluster.worker(3);
    DataSet data = new DataSet(cluster, 300);

    down.process().stop();
    Thread.sleep(7000); // A dynamic ring would have purged it.
    assertThat(nodes(cluster)).hasSize(4).contains(down.id() + " 127.0.0.1 OFFLINE");
    int fallbacks = Collections.frequency(data.readThrough(reader), "FALLBACK");
    System.out.println(fallbacks + " of 300 reads fell back");
    assertThat(fallbacks).isBetween(40, 110);
    assertThat(cluster.sum("ringcache_ufs_fallback_total", "reason", "owner_offline")).isPositive();
    for (Service each : List.of(reader, coordinator)) {
      assertThat(each.metrics().sum(OFFLINE_SHARE)).isCloseTo(0.25, within(0.01));
    }

    down.start();
    cluster.awaitAgreement();
    assertThat(data.readThrough(reader)).containsOnly("HIT");

    down.process().kill();
    cluster.run("process", "remove-worker", "-n", down.id().toString()).succeeded();
    cluster.runningWorkers().forEach(each -> awaitCounts(each, 3, 0));
    assertThat(data.readThrough(reader)).doesNotContain("FALLBACK");
    assertThat(reader.metrics().sum(OFFLINE_SHARE)).isZero();
  }

  @Test
  void capacitySharesFollowTheCacheSizes() {
    Cluster cluster = new Cluster(sandbox).set(PROVIDER, "capacity");
    for (String size : List.of("4GB", "2GB", "1GB")) {
      cluster.newWorker().set("worker.page.store.sizes", size).start();
    }
    JsonPath ring = ring(cluster);
    assertThat(ring.getList("workers")).hasSize(3);
    for (int i = 0; i < 3; i++) {
      double fair = ring.getLong("workers[" + i + "].capacityBytes") / (7.0 * (1 << 30));
      double ratio = ring.getDouble("workers[" + i + "].share") / fair;
      System.out.printf("A fair share of %.3f was met by %.3f%n", fair, ratio);
      assertThat(ratio).isBetween(0.97, 1.03);
    }
  }

  @Test
  void settingsChangeOnceEveryWorkerHasTheNewValues() {
    Cluster cluster = new Cluster(sandbox).start(2);
    cluster.set(TOKENS, 500).set(DYNAMIC, false);
    Service first = cluster.worker(0);
    first.process().stop();
    first.start();
    assertThat(ring(cluster).getInt("settings.virtualNodes")).isEqualTo(2000);
    Waiting.await("the warning").until(() -> first.process().log().contains(TOKENS + "=2000"));

    cluster.worker(1).process().stop();
    cluster.worker(1).start();
    JsonPath ring = ring(cluster);
    assertThat(ring.getInt("settings.virtualNodes")).isEqualTo(500);
    assertThat(ring.getString("settings.mode")).isEqualTo("static");
  }
}
