package io.ringcache.commands;

import static io.ringcache.commands.Outputs.FAILED;
import static io.ringcache.commands.Outputs.assertError;
import static io.ringcache.commands.Outputs.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ringcache.harness.Checkout;
import io.ringcache.harness.Child;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A worker's life on bare metal, in the commands that an operator of Alluxio types. */
class ProcessIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void aWorkerIsStartedStoppedAndRemoved() throws IOException {
    Service host = inBackground(new Cluster(sandbox).newWorker());
    Path identity = sandbox.folder("etc").resolve("alluxio/worker_identity");
    Files.writeString(
        host.confFolder().resolve("alluxio-site.properties"),
        """
        alluxio.user.dynamic.consistent.hash.ring.enabled=false
        alluxio.user.worker.selection.policy.consistent.hash.provider.impl=DEFAULT
        alluxio.user.worker.selection.policy.consistent.hash.virtual.node.count.per.worker=2000
        # 超时
        alluxio.worker.failure.detection.timeout=30s
        alluxio.user.worker.list.refresh.interval=2m
        alluxio.worker.identity.uuid.file.path=%s
        """
            .formatted(identity));

    type(host, "bin/alluxio process start worker").succeeded();
    assertThat(host.isUp("ready")).isTrue();
    UUID id = UUID.fromString(Files.readString(identity).strip());
    assertThat(type(host, "bin/alluxio info nodes").succeeded().out())
        .matches("WorkerID +Host +Status\n" + id + " +127.0.0.1 +ONLINE\n");
    assertThat(type(host, "bin/alluxio info nodes | grep -c ONLINE").out()).isEqualTo("1\n");
    JsonNode ring = json(type(host, "bin/alluxio info ring --format JSON"));
    assertThat(ring.at("/settings/mode").asText()).isEqualTo("static");
    assertThat(ring.at("/workers/0/share").asDouble()).isBetween(0.999, 1.001);
    assertThat(ring.at("/workers/0/cachedBytes").isNumber()).isTrue();
    assertError(type(host, "bin/alluxio process start worker"), FAILED, "is running");
    assertError(
        type(host, "bin/alluxio process remove-worker -n " + id), FAILED, "process stop worker");

    type(host, "bin/alluxio process stop worker").succeeded();
    assertThat(host.isUp("live")).isFalse();
    assertThat(type(host, "bin/alluxio info nodes").out()).containsPattern(id + ".* OFFLINE");
    assertThat(type(host, "bin/alluxio process stop worker").succeeded().out())
        .contains("No worker");

    type(host, "bin/alluxio process start worker").succeeded();
    assertThat(type(host, "bin/alluxio info nodes | grep ONLINE").out()).startsWith(id.toString());

    type(host, "bin/alluxio process stop worker").succeeded();
    type(host, "bin/alluxio process remove-worker -n " + id).succeeded();
    assertThat(type(host, "bin/alluxio info nodes").out()).doesNotContain(id.toString());
    assertThat(type(host, "bin/alluxio process remove-worker -n " + id).succeeded().out())
        .contains("not registered");
  }

  @Test
  void aCoordinatorIsStartedAndStopped() {
    Service host = inBackground(new Cluster(sandbox).newCoordinator());

    type(host, "bin/alluxio process start coordinator").succeeded();
    assertThat(host.isUp("ready")).isTrue();
    type(host, "bin/alluxio process stop coordinator").succeeded();
    assertThat(host.isUp("live")).isFalse();
  }

  /** On Debian, a host's own name stands for such an address. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void aStartFindsAWorkerOnAnotherLoopbackAddress() {
    Service host =
        inBackground(new Cluster(sandbox).newWorker().set("worker.hostname", "127.0.1.1"));

    type(host, "bin/alluxio process start worker").succeeded();
    assertThat(type(host, "bin/alluxio info nodes").out()).containsPattern("127.0.1.1 +ONLINE");
  }

  @Test
  void aStartThatFailsNamesTheCause() throws IOException {
    Service host = inBackground(new Cluster(sandbox).newWorker());

    for (int port : new int[] {host.webEndpoint().getPort(), host.endpoint().getPort()}) {
      try (ServerSocket taken = new ServerSocket(port, 50, InetAddress.getLoopbackAddress())) {
        assertError(
            type(host, "bin/alluxio process start worker"), FAILED, "" + taken.getLocalPort());
      }
    }
    Files.deleteIfExists(host.identityFile());
    Files.createDirectory(host.identityFile());
    assertError(
        type(host, "bin/alluxio process start worker"), FAILED, host.identityFile().toString());
  }

  @Test
  void aStartWithoutEtcdGivesUpAndLeavesNothingRunning() {
    Cluster cluster = new Cluster(sandbox);
    Service host = inBackground(cluster.newWorker());
    cluster.etcd().process().signal("STOP");
    // Two JVMs have to start before the wait for etcd does.
    Duration limit = Duration.ofSeconds(Checkout.runsNative() ? 10 : 60);

    Child.Exit exit = begin(host, "bin/alluxio process start worker").awaitExit(limit);

    assertError(exit, FAILED, cluster.etcd().endpoint().toString());
    assertThat(host.isUp("live")).isFalse();
  }

  @Test
  void stopLeavesAWorkerThatItDidNotStart() {
    Service host = new Cluster(sandbox).newWorker().start();

    assertError(type(host, "bin/alluxio process stop worker"), FAILED, "SIGTERM");
    assertThat(host.isUp("ready")).isTrue();
  }

  /** A service in the background is nobody's child, so the sandbox cannot end it by itself. */
  private Service inBackground(Service host) {
    String kind = host.command().command().getLast();
    sandbox.own(() -> type(host, "bin/ringcache process stop " + kind));
    return host;
  }

  private Child.Exit type(Service host, String line) {
    return begin(host, line).awaitExit();
  }

  private Child begin(Service host, String line) {
    return sandbox.start(
        line, host.command().command("bash", "-c", line).directory(Checkout.root().toFile()));
  }
}
