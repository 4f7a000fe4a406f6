package io.ringcache.members;

import static io.ringcache.members.Members.DYNAMIC;
import static io.ringcache.members.Members.NEVER;
import static io.ringcache.members.Members.TIMEOUT;
import static io.ringcache.members.Members.awaitCounts;
import static io.ringcache.members.Members.awaitLease;
import static io.ringcache.members.Members.nodes;
import static io.ringcache.members.Members.refusal;
import static io.ringcache.members.Members.ring;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.harness.Child;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Fault;
import io.ringcache.harness.FreePorts;
import io.ringcache.harness.Http;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A worker's identity, and how it stops and comes back. No lease ends during these tests. */
class RestartIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void aWorkerComesBackToItsPlaceAndItsPages() throws Exception {
    Cluster cluster = new Cluster(sandbox).set(TIMEOUT, NEVER).start(2);
    Service reader = cluster.worker(0);
    Service worker = cluster.worker(1);
    UUID id = worker.id();
    DataSet data = new DataSet(cluster, 40);

    worker.process().stop();
    awaitCounts(reader, 1, 1);
    assertThat(data.readThrough(reader)).containsOnly("HIT", "FALLBACK");
    Files.delete(worker.identityFile());
    worker.start();
    assertThat(worker.id()).as("restored from the cache's stamp").isEqualTo(id);
    cluster.awaitAgreement();
    assertThat(data.readThrough(reader)).containsOnly("HIT");

    worker.process().kill();
    worker.set("worker.rest.port", FreePorts.take()).set("worker.web.port", FreePorts.take());
    worker.start();
    Waiting.await("the new address is used")
        .untilAsserted(() -> assertThat(data.readThrough(reader)).containsOnly("HIT"));
    assertThat(data.readThrough(worker)).containsOnly("HIT");
    assertThat(nodes(cluster)).hasSize(2).contains(id + " 127.0.0.1 ONLINE");
  }

  @Test
  void aCopiedIdentityIsRefusedWhileItsWorkerAnswersAndTakesOverOtherwise() throws IOException {
    Cluster cluster = new Cluster(sandbox).set(TIMEOUT, NEVER).start(1);
    Service original = cluster.worker(0);
    Service copy = cluster.newWorker();
    Files.copy(original.identityFile(), copy.identityFile());
    assertThat(refusal(copy)).contains(original.id().toString(), "clone");
    awaitLease(original, "held", true);

    original.process().signal("STOP");
    copy.start();
    original.process().signal("CONT");
    Child.Exit exit = original.process().awaitExit();
    assertThat(exit.status()).isOne();
    assertThat(exit.err()).contains("has taken over the identity");
    assertThat(nodes(cluster)).containsExactly(copy.id() + " 127.0.0.1 ONLINE");
  }

  @Test
  void theIdentityFileDecidesWhoAWorkerIs() throws IOException {
    Cluster cluster = new Cluster(sandbox).set(TIMEOUT, NEVER);
    Path file = sandbox.folder("système/worker_identity");
    Service worker = cluster.newWorker().set("worker.identity.uuid.file.path", file);
    assertThat(refusal(worker)).contains(file + " is a directory", "touch");

    Files.delete(file);
    Files.createFile(file);
    worker.start().process().stop();
    assertThat(nodes(cluster))
        .containsExactly(Files.readString(file).strip() + " 127.0.0.1 OFFLINE");

    String typed = UUID.randomUUID().toString();
    Files.writeString(file, "# pinned\r\n" + typed.toUpperCase(Locale.ROOT) + "\r\n");
    worker.start();
    assertThat(nodes(cluster))
        .as("it takes the place of its cache's earlier UUID")
        .containsExactly(typed + " 127.0.0.1 ONLINE");
  }

  @Test
  void aCopiedIdentityKeepsThePlaceAndALostOneLeavesAnOfflineEntry() throws IOException {
    Cluster cluster = new Cluster(sandbox).set(TIMEOUT, NEVER).set(DYNAMIC, false).start(2);
    Service old = cluster.worker(1);
    List<Object> shares = ring(cluster).getList("workers.share");

    old.process().stop();
    Service moved = cluster.newWorker();
    Files.copy(old.identityFile(), moved.identityFile());
    moved.start();
    assertThat(nodes(cluster)).hasSize(2).contains(old.id() + " 127.0.0.1 ONLINE");
    assertThat(ring(cluster).getList("workers.share")).isEqualTo(shares);

    moved.process().stop();
    cluster.newWorker().start();
    assertThat(nodes(cluster)).hasSize(3).contains(old.id() + " 127.0.0.1 OFFLINE");
  }

  @Test
  void aCacheFolderHasOneWorkerAndKeepsTheFilesOfOthers() throws IOException {
    Cluster cluster = new Cluster(sandbox);
    Service first = cluster.newWorker();
    Path alluxios = Files.createDirectories(first.cacheFolder().resolve("LOCAL/1048576/7"));
    Path page = Files.writeString(alluxios.resolve("0"), "a page");
    first.start();
    DataSet data = new DataSet(cluster, 5);

    assertThat(refusal(cluster.newWorker().set("worker.page.store.dirs", first.cacheFolder())))
        .contains(first.cacheFolder().toString(), "another worker is using it");
    assertThat(data.readThrough(first)).containsOnly("HIT");
    first.process().stop();
    assertThat(page).hasContent("a page");
  }

  @Test
  void aCleanStopTurnsUnreadyServesOnAndFinishesItsReads() throws IOException {
    Cluster cluster = new Cluster(sandbox).set(TIMEOUT, NEVER).set("worker.stop.delay", "4s");
    Service coordinator = cluster.start(1).newCoordinator().start();
    Service worker = cluster.worker(0);
    CountingS3 ufs = cluster.mountCountingS3("data");
    Content small = ufs.put("small", 100);
    Content large = ufs.put("large", 20_000_000);
    Fault.StallAt stall = ufs.inject("large", new Fault.StallAt(15_000_000));

    try (InputStream inFlight = Http.open(worker.uri("/data/large")).body()) {
      worker.process().signal("TERM");
      awaitLease(worker, "stopping", false);
      small.assertIs(worker.get("/data/small").body());
      awaitCounts(coordinator, 0, 1);
      assertThat(worker.isUp("live")).isTrue();
      stall.release();
      large.assertRange(0, large.size(), inFlight);
    }
    assertThat(worker.process().awaitExit().err()).isEmpty();
    assertThat(coordinator.metrics().sum("ringcache_ring_offline_share")).isOne();
  }
}
