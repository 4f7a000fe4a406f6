package io.ringcache.members;

import static io.ringcache.members.Members.DYNAMIC;
import static io.ringcache.members.Members.TIMEOUT;
import static io.ringcache.members.Members.awaitCounts;
import static io.ringcache.members.Members.awaitLease;
import static io.ringcache.members.Members.count;
import static io.ringcache.members.Members.nodes;
import static io.ringcache.members.Members.ring;
import static org.assertj.core.api.Assertions.assertThat;

import io.restassured.RestAssured;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Etcd;
import io.ringcache.harness.Relay;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Reads and probes while etcd, or a coordinator, is away. */
class EtcdOutageIT {
  private static final Duration FAILURE_TIMEOUT = Duration.ofSeconds(2);

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void tenTimeoutsWithoutEtcdCostNothing() throws InterruptedException {
    Cluster cluster = newCluster();
    Etcd etcd = cluster.etcd();
    Service coordinator = cluster.newCoordinator().start();
    Relay relay = sandbox.own(new Relay(etcd.endpoint()));
    cluster.set("etcd.endpoints", relay.endpoint()).start(3);
    DataSet data = new DataSet(cluster, 30);

    record Outage(String name, Runnable begin, Runnable end) {}
    for (Outage outage :
        List.of(
            new Outage("stopped", () -> etcd.process().stop(), etcd::start),
            new Outage(
                "frozen", () -> etcd.process().signal("STOP"), () -> etcd.process().signal("CONT")),
            new Outage("cut off from the workers", relay::cut, relay::mend))) {
      outage.begin().run();
      serveFor(FAILURE_TIMEOUT.multipliedBy(10), cluster, coordinator, data);
      cluster.runningWorkers().forEach(worker -> awaitLease(worker, "degraded", true));
      outage.end().run();
      serveFor(FAILURE_TIMEOUT.multipliedBy(3), cluster, coordinator, data);

      cluster.runningWorkers().forEach(worker -> awaitLease(worker, "held", true));
      assertThat(count(coordinator, "ONLINE")).as(outage.name()).isEqualTo(3);
      assertThat(coordinator.process().log()).as(outage.name()).doesNotContain("Purged");
      assertThat(data.ufs.bytesSent()).as(outage.name()).isZero();
    }
  }

  private static void serveFor(Duration time, Cluster cluster, Service coordinator, DataSet data)
      throws InterruptedException {
    long end = System.nanoTime() + time.toNanos();
    while (System.nanoTime() < end) {
      for (Service worker : cluster.runningWorkers()) {
        assertThat(data.readThrough(worker)).containsOnly("HIT");
        assertThat(worker.isUp("live") && worker.isUp("ready")).as("%s is up", worker).isTrue();
      }
      assertThat(coordinator.isUp("ready")).isTrue();
      Thread.sleep(200);
    }
  }

  @Test
  void workersStartWithoutEtcdAndRestoreAWipedOne() {
    Cluster cluster = newCluster().set(DYNAMIC, false).start(2);
    DataSet data = new DataSet(cluster, 30);
    cluster.etcd().wipe();
    Service restarted = cluster.worker(0);
    restarted.process().stop();
    restarted.launch();
    Service newcomer = cluster.newWorker().set(DYNAMIC, true).launch();
    Service coordinator = cluster.newCoordinator().launch();

    awaitLease(restarted, "degraded", true);
    awaitLease(newcomer, "joining", false);
    awaitLease(coordinator, "joining", false);
    assertThat(data.readThrough(restarted)).containsOnly("HIT");

    cluster.etcd().start();
    awaitLease(coordinator, "held", true);
    cluster.awaitAgreement();
    assertThat(ring(cluster).getString("settings.mode")).isEqualTo("static");
    assertThat(data.readThrough(newcomer)).contains("HIT").doesNotContain("FALLBACK");
  }

  @Test
  void aClusterThatWasStoppedCleanlyUsesItsCacheWithoutEtcd() {
    Cluster cluster = newCluster().set(DYNAMIC, false).start(2);
    DataSet data = new DataSet(cluster, 30);
    List<Service> workers = cluster.runningWorkers();
    workers.forEach(worker -> worker.process().stop());
    cluster.etcd().process().kill();

    workers.forEach(Service::start);

    workers.forEach(worker -> assertThat(data.readThrough(worker)).containsOnly("HIT"));
  }

  @Test
  void anEtcdRestoredFromABackupGetsItsWorkersBack() {
    Cluster cluster = newCluster().start(1);
    DataSet data = new DataSet(cluster, 30);
    Path backup = cluster.etcd().backUp();
    cluster.etcd().start();
    Service later = cluster.start(1).worker(1);
    Waiting.await("both are warm")
        .untilAsserted(() -> assertThat(data.readThrough(later)).containsOnly("HIT"));

    cluster.etcd().restore(backup);
    cluster.etcd().start();
    Waiting.await("both have registered again")
        .untilAsserted(
            () -> assertThat(nodes(cluster)).hasSize(2).allMatch(row -> row.endsWith(" ONLINE")));
    assertThat(data.readThrough(later)).containsOnly("HIT");
    cluster.start(1); // The others see it, although the revisions have gone backwards.
  }

  @Test
  void aWorkerThatAloneIsCutOffTurnsUnready() {
    Cluster cluster = newCluster().start(1);
    Relay relay = sandbox.own(new Relay(cluster.etcd().endpoint()));
    Service alone = cluster.newWorker().set("etcd.endpoints", relay.endpoint()).start();
    relay.cut();
    awaitLease(alone, "excluded", false);
    awaitLease(cluster.worker(0), "held", true);
    relay.mend();
    awaitLease(alone, "held", true);
    awaitCounts(cluster.worker(0), 2, 0);
  }

  @Test
  void anEtcdThatGrantsNoLeaseIsAnOutage() {
    Cluster cluster = newCluster().start(1);
    Service veteran = cluster.worker(0);
    veteran.process().stop();
    outOfSpaceAlarm(cluster, "ACTIVATE");
    veteran.launch();
    Service newcomer = cluster.newWorker().launch();
    awaitLease(veteran, "degraded", true);
    Waiting.await("the cause is logged").until(() -> newcomer.process().log().contains("space"));
    awaitLease(newcomer, "joining", false);

    outOfSpaceAlarm(cluster, "DEACTIVATE");
    awaitCounts(veteran, 2, 0);
  }

  private static void outOfSpaceAlarm(Cluster cluster, String action) {
    RestAssured.given()
        .body("{\"action\":\"" + action + "\",\"alarm\":\"NOSPACE\",\"memberID\":1}")
        .post(cluster.etcd().endpoint().resolve("/v3/maintenance/alarm"))
        .then()
        .statusCode(200);
  }

  @Test
  void aSecondCoordinatorTakesOverFromAPausedOne() {
    Cluster cluster = newCluster().start(2);
    Service first = cluster.newCoordinator().start();
    Service second = cluster.newCoordinator().start();
    assertThat(List.of(leads(first), leads(second))).containsExactly(true, false);

    first.process().signal("STOP");
    cluster.worker(1).process().kill();
    awaitCounts(second, 1, 0);
    cluster.worker(1).start();
    first.process().signal("CONT");
    awaitCounts(first, 2, 0);
    awaitLease(first, "held", true);
    Waiting.await("one leader").until(() -> !leads(first) && leads(second));
    assertThat(nodes(cluster)).hasSize(2);
  }

  private static boolean leads(Service coordinator) {
    return coordinator.metrics().sum("ringcache_coordinator_leader") == 1;
  }

  private Cluster newCluster() {
    return new Cluster(sandbox).set(TIMEOUT, FAILURE_TIMEOUT.toMillis());
  }
}
