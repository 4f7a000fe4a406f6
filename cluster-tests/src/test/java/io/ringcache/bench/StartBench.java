package io.ringcache.bench;

import io.ringcache.harness.Cluster;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "start", description = "The time from exec to ready, with an empty store.")
final class StartBench extends Benchmark {
  /** A worker's start is so short that one hiccup of the disk would decide a round. */
  private static final int WORKERS_PER_ROUND = 3;

  @Option(names = "--peers", paramLabel = "NAME", description = "alluxio, or none.")
  private String peer = "alluxio";

  private final Map<String, List<Tables.Start>> results = new LinkedHashMap<>();

  @Override
  String measure() {
    for (int round = 0; round < rounds; round++) {
      inSandbox(this::runRound);
    }
    return Tables.starts(results);
  }

  private void runRound(Sandbox sandbox) throws Exception {
    Cluster cluster = cluster(sandbox);
    for (int i = 0; i < WORKERS_PER_ROUND; i++) {
      Service worker = cluster.newWorker();
      record(Servers.worker(worker, runtime));
      worker.process().stop();
    }
    cluster.etcd().process().stop();
    if (!peer.equals("none")) {
      record(Servers.peer(sandbox, peerScript(), peer, sandbox.folder("empty")));
    }
  }

  private void record(Server server) throws InterruptedException {
    Thread.sleep(IDLE_TIME);
    double millis = server.startTime().toNanos() / 1e6;
    System.err.printf("%s: ready in %.0f ms%n", server.name(), millis);
    results
        .computeIfAbsent(server.name(), name -> new ArrayList<>())
        .add(new Tables.Start(millis, server.residentBytes() / 0x1p20));
  }
}
