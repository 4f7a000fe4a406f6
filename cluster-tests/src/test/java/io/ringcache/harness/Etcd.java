package io.ringcache.harness;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** A real etcd member, which keeps its ports and its data when it is started again. */
public final class Etcd {
  private final Sandbox sandbox;
  private final Network.Host host;
  private final URI endpoint;
  private final URI peerEndpoint;
  private List<Etcd> members = List.of(this);
  private Child process;

  public Etcd(Sandbox sandbox) {
    this(sandbox, null);
  }

  /** On loopback, if the host is null. */
  public Etcd(Sandbox sandbox, Network.Host host) {
    this.sandbox = sandbox;
    this.host = host;
    endpoint = Http.at(host, FreePorts.take());
    peerEndpoint = Http.at(host, FreePorts.take());
  }

  /** Makes it one of these members, in place of the only one. Call it before the start. */
  public void among(List<Etcd> members) {
    this.members = members;
  }

  public Network.Host host() {
    return host;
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
    launch(flags);
    return awaitHealthy();
  }

  public void launch(String... flags) {
    ProcessBuilder command =
        sandbox.isolated(
            List.of(
                program(),
                "--listen-client-urls=" + endpoint,
                "--advertise-client-urls=" + endpoint,
                "--listen-peer-urls=" + peerEndpoint,
                "--heartbeat-interval=20",
                "--election-timeout=200",
                "--logger=zap",
                "--log-level=error"));
    command.command().addAll(identity());
    command.command().addAll(List.of(flags));
    command.environment().put("ETCD_UNSUPPORTED_ARCH", "arm64");
    process = sandbox.start("etcd", host == null ? command : host.place(command));
  }

  /** The flags that say which member it is, for a start or for the restore of a snapshot. */
  public List<String> identity() {
    return List.of(
        "--name=" + name(),
        "--data-dir=" + data(),
        "--initial-advertise-peer-urls=" + peerEndpoint,
        "--initial-cluster="
            + members.stream()
                .map(member -> member.name() + "=" + member.peerEndpoint)
                .collect(Collectors.joining(",")));
  }

  public Etcd awaitHealthy() {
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
    return sandbox.folder(name()).resolve("data");
  }

  private String name() {
    return "etcd-" + endpoint.getPort();
  }
}
