package io.ringcache.faults;

import io.ringcache.harness.Child;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Etcd;
import io.ringcache.harness.Http;
import io.ringcache.harness.Network;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Shell;
import io.ringcache.harness.Waiting;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * An etcd of three members. In a network it has a small quota and a password, and its tokens expire
 * every few seconds, whether or not they are in use.
 */
final class Quorum {
  private static final String PASSWORD = "the password of a test";

  final List<Etcd> members;
  private final Sandbox sandbox;
  private final Network network;
  private final String endpoints;
  private final Path snapshot;
  private final String[] flags;

  /** On loopback, if the network is null. */
  Quorum(Sandbox sandbox, Network network) {
    this.sandbox = sandbox;
    this.network = network;
    members =
        IntStream.range(0, 3)
            .mapToObj(i -> new Etcd(sandbox, network == null ? null : network.add("etcd" + i)))
            .toList();
    members.forEach(member -> member.among(members));
    endpoints = members.stream().map(each -> "" + each.endpoint()).collect(Collectors.joining(","));
    snapshot = sandbox.folder("quorum").resolve("snapshot");
    Path key = Shell.write(snapshot.resolveSibling("key"), "the key of a test's tokens");
    flags =
        new String[] {
          "--heartbeat-interval=50",
          "--election-timeout=500",
          "--quota-backend-bytes=" + (3 << 20),
          "--bcrypt-cost=4",
          "--auth-token=jwt,sign-method=HS256,ttl=5s,priv-key=" + key
        };
    startEmpty();
  }

  Cluster newCluster() {
    Cluster cluster =
        new Cluster(sandbox, members.getFirst(), "default").set("etcd.endpoints", endpoints);
    return network == null
        ? cluster
        : cluster.across(network).set("etcd.username", "root").set("etcd.password", PASSWORD);
  }

  List<Network.Host> hosts() {
    return members.stream().map(Etcd::host).toList();
  }

  void start(List<Etcd> stopped) {
    stopped.forEach(member -> member.launch(flags));
    stopped.forEach(Etcd::awaitHealthy);
  }

  void startEmpty() {
    start(members);
    if (network != null) {
      // An answer can be lost, so it is the outcome that counts.
      Waiting.await("etcd wants its password")
          .until(
              () -> {
                control("user", "add", "root:" + PASSWORD);
                control("role", "add", "root");
                control("user", "grant-role", "root", "root");
                return control("auth", "enable").status() == 0;
              });
    }
  }

  Etcd leader() {
    return Waiting.await("etcd has a leader")
        .until(() -> members.stream().filter(Quorum::leads).toList(), found -> found.size() == 1)
        .getFirst();
  }

  private static boolean leads(Etcd member) {
    return Http.get(member.endpoint().resolve("/metrics"))
        .text()
        .contains("\netcd_server_is_leader 1");
  }

  void saveSnapshot() {
    Waiting.await("a snapshot is saved")
        .until(
            () ->
                run("" + leader().endpoint(), List.of("snapshot", "save", "" + snapshot)).status()
                    == 0);
  }

  /** Kills the members, and gives them the last snapshot as their data. */
  void restoreSnapshot() {
    members.forEach(Etcd::wipe);
    for (Etcd member : members) {
      List<String> words = new ArrayList<>(List.of("snapshot", "restore", "" + snapshot));
      words.addAll(member.identity());
      run(endpoints, words).succeeded();
    }
  }

  /** Runs etcdctl. */
  Child.Exit control(String... words) {
    return run(endpoints, List.of(words));
  }

  String insist(String... words) {
    return Waiting.await("etcdctl " + words[0])
        .until(() -> control(words), exit -> exit.status() == 0)
        .out();
  }

  private Child.Exit run(String at, List<String> words) {
    List<String> all =
        new ArrayList<>(List.of("etcdctl", "--endpoints=" + at, "--user=root:" + PASSWORD));
    all.addAll(words);
    return sandbox.start("etcdctl " + words.getFirst(), sandbox.isolated(all)).awaitExit();
  }
}
