package io.ringcache.bench;

import io.ringcache.harness.Cluster;
import io.ringcache.harness.Sandbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "hits", description = "Requests for each second of the server's CPU time.")
final class HitBench extends Benchmark {
  private static final String UFS_BYTES = "ringcache_ufs_bytes_total";

  @Option(
      names = "--workloads",
      split = ",",
      paramLabel = "NAME",
      defaultValue = "4k,128k,ranges,64m",
      description = "Which hits.")
  private List<Workload> workloads;

  @Option(
      names = "--peers",
      split = ",",
      paramLabel = "NAME",
      defaultValue = "nginx,varnish",
      description = "nginx, varnish, nginx-hop, alluxio, or none.")
  private List<String> peers;

  @Option(names = "--hop", description = "Read through a worker that owns nothing, and count both.")
  private boolean hop;

  @Option(names = "--seconds", paramLabel = "N", description = "The length of a round.")
  private int seconds = 10;

  private final Map<Workload, Map<String, List<Wrk.Round>>> results = new EnumMap<>(Workload.class);

  @Override
  String measure() {
    inSandbox(this::measureAll);
    return Tables.hits(results);
  }

  private void measureAll(Sandbox sandbox) throws Exception {
    Path folder = sandbox.folder("data");
    List<Workload.Data> generated = new ArrayList<>();
    for (Workload workload : workloads) {
      generated.add(workload.generate(seed, folder, sandbox.folder("requests")));
    }
    Cluster cluster = cluster(sandbox);
    List<Server> servers = new ArrayList<>(List.of(startOurs(cluster)));
    cluster.mount("data", folder.toString(), Map.of());
    for (String peer : peers) {
      if (!peer.equals("none")) {
        servers.add(Servers.peer(sandbox, peerScript(), peer, folder));
      }
    }
    Thread.sleep(IDLE_TIME);

    for (Workload.Data data : generated) {
      servers.forEach(server -> warm(server, data.objects()));
      flushDisks(sandbox);
      long missedBytes = cluster.sum(UFS_BYTES);
      results.put(data.workload(), takeTurns(servers, data));
      if (cluster.sum(UFS_BYTES) != missedBytes) {
        throw new IllegalStateException("not every read of ringcache was a hit");
      }
    }
  }

  private Server startOurs(Cluster cluster) throws Exception {
    Server owner = Servers.worker(cluster.newWorker(), runtime);
    if (!hop) {
      return owner;
    }
    Server front = Servers.worker(cluster.newWorker(), runtime);
    cluster.run("process", "drain-worker", "-n", "" + cluster.worker(1).id()).succeeded();
    List<Long> both = List.of(front.pids().getFirst(), owner.pids().getFirst());
    return new Server(Server.OURS, front.bucket(), both, front.startTime());
  }

  private Map<String, List<Wrk.Round>> takeTurns(List<Server> servers, Workload.Data data)
      throws Exception {
    Map<String, List<Wrk.Round>> byServer = new LinkedHashMap<>();
    List<Server> order = new ArrayList<>(servers);
    for (int round = 0; round < rounds; round++) {
      for (Server server : order) {
        Wrk.run(server, data, 1);
        Wrk.Round result = Wrk.run(server, data, seconds);
        System.err.printf(
            "%s, %s: %.0f per CPU-second%n",
            data.workload().title, server.name(), result.perCpuSecond());
        byServer.computeIfAbsent(server.name(), name -> new ArrayList<>()).add(result);
      }
      Collections.rotate(order, 1);
    }
    return byServer;
  }
}
