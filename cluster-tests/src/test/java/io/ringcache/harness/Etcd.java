package io.ringcache.harness;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** A real one-member etcd, which keeps its ports and its data when it is started again. */
public final class Etcd {
  private final Sandbox sandbox;
  private final URI endpoint = Http.loopback(FreePorts.take());
  private final URI peerEndpoint = Http.loopback(FreePorts.take());
  private Child process;

  public Etcd(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  public static String program() {
    return Objects.requireNonNullElse(System.getenv("RINGCACHE_TEST_ETCD"), "etcd");
  }

  public URI endpoint() {
    return endpoint;
  }

  /** For {@code stop()}, {@code kill()} and {@code signal("STOP")}. */
  public Child process() {
    return process;
  }

  /** Returns when it answers. The flags override the usual ones. */
  public Etcd start(String... flags) {
    ProcessBuilder command =
        sandbox.isolated(
            List.of(
                program(),
                "--name=test",
                "--data-dir=" + data(),
                "--listen-client-urls=" + endpoint,
                "--advertise-client-urls=" + endpoint,
                "--listen-peer-urls=" + peerEndpoint,
                "--initial-advertise-peer-urls=" + peerEndpoint,
                "--initial-cluster=test=" + peerEndpoint,
                "--heartbeat-interval=20",
                "--election-timeout=200",
                "--logger=zap",
                "--log-level=error"));
    command.command().addAll(List.of(flags));
    command.environment().put("ETCD_UNSUPPORTED_ARCH", "arm64");
    process = sandbox.start("etcd", command);
    process.await("healthy", Waiting.USUAL_LIMIT, () -> Http.isOk(endpoint.resolve("/health")));
    return this;
  }

  /** Kills it and deletes its data. */
  public void wipe() {
    process.kill();
    Sandbox.deleteTree(data());
  }

  /** Stops it and copies its data, as a backup does. */
  public Path backUp() {
    process.stop();
    Path backup = sandbox.folder("etcd-backup").resolve("data");
    copy(data(), backup);
    return backup;
  }

  /** Kills it and puts a backup in the place of its data. */
  public void restore(Path backup) {
    wipe();
    copy(backup, data());
  }

  private void copy(Path from, Path to) {
    sandbox
        .start("cp", new ProcessBuilder("cp", "-pR", "" + from, "" + to))
        .awaitExit()
        .succeeded();
  }

  private Path data() {
    return sandbox.folder("etcd-" + endpoint.getPort()).resolve("data");
  }
}
