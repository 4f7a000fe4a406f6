package io.ringcache.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.restassured.path.json.JsonPath;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Relay;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A cluster with small pages, stripes, caches and timeouts, so that much happens in little time.
 */
final class Scene {
  private static final int WORKERS = 5;
  private static final int FOLDERS = 16;
  private static final int OBJECTS = 400;

  /** A worker, when it was down or frozen, and its own way to etcd. */
  record Node(Service service, Spells down, Relay etcdLink) {}

  final Sandbox sandbox;
  final Cluster cluster;
  final Service coordinator;
  final CountingS3 ufs;
  final List<Node> workers = new ArrayList<>();
  final List<History> objects = new ArrayList<>();

  Scene(Sandbox sandbox, Random random) {
    this.sandbox = sandbox;
    cluster =
        new Cluster(sandbox)
            .set("worker.page.store.sizes", "16MB")
            .set("worker.page.store.page.size", "16KB")
            .set("ring.stripe.size", "64KB")
            .set("worker.failure.detection.timeout", "2s")
            .set("metadata.ttl", Checker.TTL.toMillis());
    for (int i = 0; i < WORKERS; i++) {
      Relay link = sandbox.own(new Relay(cluster.etcd().endpoint()));
      workers.add(
          new Node(
              cluster.newWorker().set("etcd.endpoints", link.endpoint()).start(),
              new Spells(),
              link));
    }
    coordinator = cluster.newCoordinator().start();
    ufs = cluster.mountCountingS3("data");
    for (int i = 0; i < OBJECTS; i++) {
      objects.add(new History(ufs, "f" + i % FOLDERS + "/" + i, randomSize(random)));
    }
  }

  private static long randomSize(Random random) {
    return random.nextInt(random.nextInt(10) == 0 ? 600_000 : 8000);
  }

  /**
   * Replaces an object, often by one of the same size, or deletes it. Half of them never change.
   */
  void changeAnObject(Random random) {
    History object = objects.get(random.nextInt(OBJECTS / 2));
    int choice = random.nextInt(8);
    object.change(choice == 0 ? -1 : choice < 4 ? object.size() : randomSize(random));
    ufs.resetCounts();
  }

  /** All are ONLINE in one ring, nothing is left to hand over, and reads are hits again. */
  void awaitSettled() {
    Waiting.await("the cluster settles")
        .pollInterval(Duration.ofMillis(500))
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              JsonPath ring =
                  JsonPath.from(cluster.run("info", "ring", "--format=JSON").succeeded().out());
              assertThat(ring.getList("workers.status")).hasSize(WORKERS).containsOnly("ONLINE");
              assertThat(ring.getInt("handoff.pendingWorkers")).isZero();
              assertThat(workers).allMatch(node -> node.service().isUp("ready"));
              assertThat(
                      objects.stream()
                          .filter(object -> object.size() > 0)
                          .map(
                              object ->
                                  cluster
                                      .worker(object.key.length())
                                      .get("/data/" + object.key)
                                      .header("X-Cache")))
                  .containsOnly("HIT");
            });
  }
}
