package io.ringcache.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.restassured.path.json.JsonPath;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Network;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.nio.file.Path;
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

  /** A worker, when it could not be expected to answer, and its cache folders. */
  record Node(Service service, Spells down, List<Path> disks) {}

  final Sandbox sandbox;
  final Quorum etcd;
  final Cluster cluster;
  final List<Service> coordinators;
  final CountingS3 ufs;
  final List<Node> workers = new ArrayList<>();
  final List<History> objects = new ArrayList<>();
  final List<String> replacedWorkers = new ArrayList<>();

  /** {@code onHosts} gives each process a host, each cache folder a small disk, etcd passwords. */
  Scene(Sandbox sandbox, Random random, boolean onHosts) {
    this.sandbox = sandbox;
    Network network = onHosts ? new Network(sandbox) : null;
    etcd = new Quorum(sandbox, network);
    cluster =
        etcd.newCluster()
            .set("worker.page.store.sizes", "8MB")
            .set("worker.page.store.page.size", "16KB")
            .set("ring.stripe.size", "64KB")
            .set("worker.failure.detection.timeout", "2s")
            .set("metadata.ttl", Checker.TTL.toMillis());
    for (int i = 0; i < WORKERS; i++) {
      workers.add(startWorker());
    }
    coordinators = List.of(cluster.newCoordinator().start(), cluster.newCoordinator().start());
    ufs = cluster.mountCountingS3("data");
    for (int i = 0; i < OBJECTS; i++) {
      objects.add(new History(ufs, "f" + i % FOLDERS + "/" + i, randomSize(random)));
    }
    if (onHosts) {
      etcd.saveSnapshot();
    }
  }

  private Node startWorker() {
    Service worker = cluster.newWorker();
    List<Path> disks = List.of(sandbox.folder(worker + "/a"), sandbox.folder(worker + "/b"));
    if (worker.host() != null) {
      disks.forEach(disk -> worker.host().run("mount -t tmpfs -o size=12m disk \"$1\"", disk));
    }
    worker.set("worker.page.store.dirs", disks.getFirst() + "," + disks.getLast());
    return new Node(worker.start(), new Spells(), disks);
  }

  /** Runs a command of the CLI until it succeeds, and returns what it then prints. */
  String insist(String... words) {
    return Waiting.await(String.join(" ", words))
        .until(() -> cluster.run(words), exit -> exit.status() == 0)
        .out();
  }

  /** Starts a command of the CLI, which may get anywhere before it is killed. */
  Cure attempt(String... words) {
    return sandbox.start(words[1], cluster.command(words))::kill;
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
    // A wipe or a snapshot can undo a removal, and a static ring keeps such a worker by design.
    String nodes = insist("info", "nodes");
    replacedWorkers.stream()
        .filter(nodes::contains)
        .forEach(id -> insist("process", "remove-worker", "-n", id));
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
