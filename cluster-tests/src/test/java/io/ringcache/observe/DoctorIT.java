package io.ringcache.observe;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.restassured.RestAssured;
import io.restassured.path.json.JsonPath;
import io.ringcache.harness.Checkout;
import io.ringcache.harness.Child;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Http;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Provokes each of the doctor's findings. */
@EnabledOnOs(OS.LINUX)
class DoctorIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private final Cluster cluster = new Cluster(sandbox).set("worker.page.store.sizes", "16MB");

  @Test
  void aHealthyClusterHasNoFindingAndMistakesOfSetUpAreNamed() throws IOException {
    assertThat(findings()).containsOnlyKeys("too-few-workers", "no-coordinator");
    cluster.start(2).newCoordinator().start();
    Path source = cluster.mountFolder("data");
    assertThat(findings().keySet())
        .allMatch(kind -> kind.startsWith("transient-") && isSandboxTransient());

    Path memory = Files.createTempDirectory(Path.of("/dev/shm"), "ringcache-test");
    sandbox.own(() -> Sandbox.deleteTree(memory));
    Service odd =
        cluster
            .newWorker()
            .set("worker.page.store.dirs", memory)
            .set("worker.page.store.sizes", "1PB")
            .set("worker.identity.uuid.file.path", memory.resolve("identity"))
            .set("ring.stripe.size", "8MB")
            .start();
    Files.delete(source);

    String address = odd.endpoint().getAuthority();
    Map<String, String> found = findings();
    assertThat(found.get("transient-cache")).contains(address, "tmpfs");
    assertThat(found.get("transient-identity")).contains(address, "tmpfs");
    assertThat(found.get("full-disk")).contains(memory.toString(), "1.0PiB");
    assertThat(found.get("uneven-capacities")).contains("16.0MiB", "ring set provider=CAPACITY");
    assertThat(found.get("properties-disagree")).contains(address, "ring.stripe.size=64MB");
    assertThat(found.get("unreachable-mount")).contains("/data", "mount remove");
    assertThat(cluster.run("doctor").out()).contains("full-disk: ", "  Effect: ", "  Mend:   ");
  }

  @Test
  void aDeadWorkerIsAStaleEntryAndThenLostUntilItIsRemoved() throws IOException {
    cluster.set("worker.failure.detection.timeout", "2s").set("cluster.expected.workers", 2);
    cluster.set("user.dynamic.consistent.hash.ring.enabled", false).start(2);
    Service coordinator = cluster.newCoordinator().start();
    Service dead = cluster.worker(1);
    String id = dead.id().toString();
    dead.process().kill();

    Map<String, String> found = awaitFinding("stale-entry", "last seen");
    assertThat(found.get("stale-entry"))
        .contains(id, "remove-worker")
        .containsPattern("(4[89]|5[01])\\.\\d%");
    assertThat(found).containsKey("too-few-workers");

    cluster.run("ring", "set", "mode=dynamic").succeeded();
    Waiting.await("the purge").until(() -> coordinator.metrics().sum("ringcache_workers") == 1);
    assertThat(findings().get("lost-worker"))
        .contains(id, dead.endpoint().getAuthority(), "last seen");
    cluster.run("process", "remove-worker", "-n", id).succeeded();
    assertThat(findings()).doesNotContainKey("lost-worker");
  }

  @Test
  void faultsOfRunningWorkersAreNamed() throws IOException {
    cluster.set("worker.failure.detection.timeout", "30min").start(1);
    Service first = cluster.worker(0);
    CountingS3 ufs = cluster.mountCountingS3("data");
    for (int i = 0; i < 40; i++) {
      ufs.put("o" + i, 1000).assertIs(first.get("/data/o" + i).body());
    }

    // A worker whose disk has failed can take none of the pages that are now its own.
    first.process().signal("STOP");
    Service broken = cluster.newWorker().start();
    Path segments = broken.cacheFolder().resolve("ringcache/segments");
    Files.delete(segments);
    Files.createFile(segments);
    assertThat(findings().get("silent-worker")).contains(first.id().toString());
    first.process().signal("CONT");
    assertThat(awaitFinding("stuck-handoff", "").get("failed-disk"))
        .contains(broken.cacheFolder().toString());
    assertThat(broken.metrics().sum("ringcache_disk_failed")).isOne();
  }

  @Test
  void aWorkerThatOthersCannotReachAndOneOfAnotherReleaseAreNamed() throws IOException {
    Service crowded = cluster.newWorker().set("s3.max.connections", 1).start();
    Socket only =
        sandbox.own(new Socket(InetAddress.getLoopbackAddress(), crowded.endpoint().getPort()));
    only.getOutputStream().write(Http.rawGet("/").getBytes(UTF_8));
    assertThat(only.getInputStream().read()).isEqualTo('H');
    String release = cluster.run("version").out().strip().replace("ringcache ", "");
    String other = "9" + release.substring(1);
    Service upgraded = cluster.newWorker();
    upgraded.launch(upgraded.command().command(workerCalled(release, other))).awaitReady();

    Map<String, String> found = findings();
    assertThat(found.get("unreachable-worker"))
        .contains(crowded.id() + " at ", "by worker " + upgraded.id(), "503");
    assertThat(found.get("mixed-versions"))
        .contains(release, other + " runs on worker " + upgraded.id());
  }

  @Test
  void faultsOfEtcdAreNamed() throws IOException {
    URI etcd = cluster.etcd().endpoint();
    URI dead = sandbox.refusingEndpoint();
    cluster.set("etcd.endpoints", etcd + "," + dead);
    // It listens on loopback all the same, and nothing calls this name.
    cluster.etcd().process().stop();
    cluster.etcd().start("--advertise-client-urls=http://etcd.example:2379");
    RestAssured.given()
        .body("{\"action\": \"ACTIVATE\", \"alarm\": \"NOSPACE\", \"memberID\": 1}")
        .post(etcd.resolve("/v3/maintenance/alarm"))
        .then()
        .statusCode(200);

    Map<String, String> found = findings();
    assertThat(found.get("etcd-unreachable"))
        .contains(dead.toString())
        .doesNotContain(etcd.toString());
    assertThat(found.get("etcd-alarm")).contains("NOSPACE");
    assertThat(found.get("etcd-open")).contains("etcd.example");

    cluster.etcd().process().kill();
    assertThat(findings()).containsOnlyKeys("etcd-unreachable");
  }

  /** All the words of the findings, by their kind. */
  private Map<String, String> findings() {
    Child.Exit exit = cluster.run("doctor", "--format", "JSON");
    List<Map<String, String>> findings = JsonPath.from(exit.out()).getList("findings");
    assertThat(exit.status()).as(exit.err()).isEqualTo(findings.isEmpty() ? 0 : 1);
    return findings.stream()
        .collect(Collectors.toMap(found -> found.get("kind"), Map::toString, String::concat));
  }

  private Map<String, String> awaitFinding(String kind, String words) {
    return Waiting.await(kind)
        .pollInterval(Duration.ofMillis(500))
        .until(this::findings, found -> found.containsKey(kind) && found.get(kind).contains(words));
  }

  private boolean isSandboxTransient() {
    try {
      return Files.getFileStore(sandbox.folder("")).type().matches("tmpfs|overlay");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The command for a copy of the worker's build, in which its release has another name. */
  private List<String> workerCalled(String release, String other) throws IOException {
    String file = Checkout.runsNative() ? "ringcache-worker" : "ringcache-worker.jar";
    String bytes = Files.readString(Checkout.root().resolve("target/bin/" + file), ISO_8859_1);
    Path copy =
        Files.writeString(
            sandbox.folder("other").resolve(file), bytes.replace(release, other), ISO_8859_1);
    assertThat(copy.toFile().setExecutable(true)).isTrue();
    return Checkout.runsNative()
        ? List.of("" + copy)
        : List.of(
            System.getProperty("java.home") + "/bin/java",
            "-Djava.util.logging.manager=org.jboss.logmanager.LogManager",
            "-jar",
            "" + copy);
  }
}
