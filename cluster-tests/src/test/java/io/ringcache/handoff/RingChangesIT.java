package io.ringcache.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.harness.Checkout;
import io.ringcache.harness.Child;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** No change of the ring costs a byte from the UFS, or a read. */
class RingChangesIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private final WarmCluster warm = new WarmCluster(sandbox);
  private final Cluster cluster = warm.cluster;

  @Test
  void aJoinAndThenADrain() {
    warm.start(3, 0.7).readThrough(cluster.worker(0), cluster.worker(2));
    Service joiner = cluster.newWorker();

    long joined =
        warm.assertGoesAsPlanned(List.of("--add", WarmCluster.rename(joiner)), joiner::start);
    assertThat(joined).isBetween(warm.totalBytes() / 5, warm.totalBytes() / 3);

    String leaver = warm.id(1);
    warm.assertGoesAsPlanned(
        List.of("--remove", leaver),
        () ->
            assertThat(cluster.run("process", "drain-worker", "-n", leaver).succeeded().out())
                .contains("it all fits", leaver + " is drained"));
    cluster.worker(1).process().stop();
    warm.assertAllInPlace();
  }

  @Test
  void threeWorkersJoinAtOnce() {
    warm.start(3, 0.7).readThrough(cluster.worker(0), cluster.worker(1), cluster.worker(2));
    List<Service> joiners = List.of(cluster.newWorker(), cluster.newWorker(), cluster.newWorker());
    List<String> plan =
        joiners.stream().map(worker -> "--add=" + WarmCluster.rename(worker)).toList();
    Runnable join =
        () -> {
          joiners.forEach(Service::launch);
          joiners.forEach(Service::awaitReady);
          cluster.awaitAgreement();
        };

    if (Checkout.runsNative()) {
      warm.assertGoesAsPlanned(plan, join);
    } else {
      // JVMs can start seconds apart, and then some pages rightly move twice.
      join.run();
      warm.assertAllInPlace();
    }
  }

  @Test
  void eachSettingChangesUnderLoad() {
    cluster.newWorker().set("worker.page.store.sizes", WarmCluster.CAPACITY_BYTES * 3 / 2).start();
    warm.start(2, 0.7 * 3 / 2).readThrough(cluster.worker(0), cluster.worker(1), cluster.worker(2));

    assertThat(set("virtual-nodes=500")).isPositive();
    assertThat(set("stripe-size=48KB")).isPositive();
    assertThat(set("alluxio.user.worker.selection.policy.consistent.hash.provider.impl=capacity"))
        .isPositive();
    assertThat(set("mode=static")).isZero();
    assertThat(cluster.run("info", "ring").out())
        .contains("static", "CAPACITY", "500 for each", "48KB");
    assertThat(set("mode=dynamic")).isZero();
  }

  private long set(String setting) {
    return warm.assertGoesAsPlanned(
        List.of(setting), () -> cluster.run("ring", "set", setting).succeeded());
  }

  @Test
  void editedPropertiesChangeTheRingAndLeaveOtherSettingsAlone() {
    warm.start(2, 0.5);
    set("stripe-size=64KB");

    cluster.set("user.worker.selection.policy.consistent.hash.virtual.node.count.per.worker", 500);
    for (Service worker : cluster.runningWorkers()) {
      worker.process().stop();
      worker.start();
    }

    Waiting.await("the new count")
        .until(() -> warm.json("info", "ring").at("/settings/virtualNodes").asInt() == 500);
    warm.assertAllInPlace();
    assertThat(cluster.sum(WarmCluster.MOVED)).isPositive();
    assertThat(warm.json("info", "ring").at("/settings/stripeBytes").asInt()).isEqualTo(64 * 1024);
  }

  @Test
  void theRingChangesAgainBeforeTheHandoffIsOver() {
    warm.set("handoff.bandwidth", "2MB").start(3, 0.5).readThrough(cluster.worker(0));

    cluster.run("ring", "set", "stripe-size=64KB").succeeded();
    Waiting.await("pages move").until(() -> cluster.sum(WarmCluster.MOVED) > 2 << 20);
    assertThat(cluster.run("info", "ring").out()).contains("still to move");
    cluster.start(1);
    cluster.run("ring", "set", "stripe-size=32KB", "virtual-nodes=700").succeeded();

    warm.assertAllInPlace();
  }

  @Test
  void aWrongChangeIsRefusedAndChangesNothing() {
    warm.start(1, 0.01);
    String before = cluster.run("info", "ring").succeeded().out();

    assertRefused(
        "not a multiple of the page size", "ring", "set", "mode=static", "stripe-size=20KB");
    assertRefused("page size is fixed", "ring", "set", "worker.page.store.page.size=4KB");
    assertRefused("Unknown setting", "ring", "set", "tokens=5");
    assertRefused("virtual-nodes", "ring", "set", "virtual-nodes=0");
    assertRefused("dynamic or static", "ring", "plan", "mode=fixed");
    assertRefused("--add takes", "ring", "plan", "--add", "two");
    assertRefused("virtual nodes", "ring", "plan", "--add", "200", "virtual-nodes=100000");
    assertRefused("not registered", "process", "drain-worker", "-n", UUID.randomUUID().toString());
    assertRefused("--force", "process", "drain-worker", "-n", warm.id(0));
    assertThat(cluster.run("ring", "plan", "--add", "2", "--capacity", "1GB").succeeded().out())
        .contains("(new)", "1.0GiB", "33.");

    assertThat(cluster.run("info", "ring").out()).isEqualTo(before);
  }

  private void assertRefused(String cause, String... words) {
    Child.Exit exit = cluster.run(words);
    assertThat(exit.status()).isNotZero();
    assertThat(exit.err()).contains(cause).doesNotContain("Exception");
  }
}
