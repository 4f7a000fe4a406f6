package io.ringcache.bench;

import io.ringcache.harness.Child;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(name = "handoff", description = "The rate of a handoff, and what it takes from hits.")
final class HandoffBench extends Benchmark {
  private static final String MOVED = "ringcache_handoff_bytes_total";
  private static final int SECONDS = 3;
  private static final int LARGE_SETS = 4;

  private final Map<String, List<Tables.Pair>> results = new LinkedHashMap<>();

  @Override
  String measure() {
    for (int round = 0; round < rounds; round++) {
      inSandbox(sandbox -> measureIdle(sandbox, Workload.LARGE, LARGE_SETS));
      inSandbox(sandbox -> measureIdle(sandbox, Workload.SMALL, 1));
      inSandbox(this::measureLoaded);
    }
    return Tables.pairs(results);
  }

  /** Drains one worker into another, and then reads the same pages between the same two. */
  private void measureIdle(Sandbox sandbox, Workload workload, int sets) throws Exception {
    Cluster cluster = cluster(sandbox);
    Server giver = Servers.worker(cluster.newWorker(), runtime);
    Workload.Data data = fill(sandbox, cluster, giver, workload, sets);
    long bytes = cluster.sum("ringcache_cache_used_bytes");
    // Outside the ring, it gives all its pages to the first worker that joins.
    cluster
        .run("process", "drain-worker", "--force", "-n", "" + cluster.worker(0).id())
        .succeeded();
    Service taker = cluster.newWorker();
    Servers.readingWorker(taker, runtime);

    long firstBytes = awaitMoved(taker, 1);
    long began = System.nanoTime();
    awaitMoved(taker, bytes);
    double handoffRate = (bytes - firstBytes) * 1e9 / (System.nanoTime() - began);

    flushDisks(sandbox);
    Wrk.run(giver, data, 1);
    double meanBytes =
        data.objects().values().stream().mapToLong(Content::size).average().orElseThrow();
    double readRate = Wrk.run(giver, data, SECONDS).perSecond() * meanBytes;
    record(
        workload.title + " objects, idle: MiB/s handed over, and read",
        handoffRate / 0x1p20,
        readRate / 0x1p20);
  }

  /** Hits on a worker while it takes large objects from another, and after it has. */
  private void measureLoaded(Sandbox sandbox) throws Exception {
    Cluster cluster = cluster(sandbox);
    Server giver = Servers.worker(cluster.newWorker(), runtime);
    fill(sandbox, cluster, giver, Workload.LARGE, LARGE_SETS);
    // It leaves with its pages, so that the other worker alone owns and holds the small objects.
    cluster
        .run("process", "drain-worker", "--force", "-n", "" + cluster.worker(0).id())
        .succeeded();
    cluster.worker(0).process().stop();
    Server taker = Servers.worker(cluster.newWorker(), runtime);
    Workload.Data small = fill(sandbox, cluster, taker, Workload.SMALL, 1);
    Wrk.run(taker, small, 1);
    double before = Wrk.run(taker, small, SECONDS).perSecond();

    Servers.worker(cluster.worker(0), runtime);
    Child drain =
        sandbox.start(
            "drain", cluster.command("process", "drain-worker", "-n", "" + cluster.worker(0).id()));
    Waiting.await("the drain")
        .until(() -> cluster.sum("ringcache_workers", "status", "DRAINING") == 2);
    Wrk.run(taker, small, 1);
    double moved = cluster.sum(MOVED);
    double during = Wrk.run(taker, small, SECONDS).perSecond();
    if (!drain.isAlive() || cluster.sum(MOVED) == moved) {
      throw new IllegalStateException("the handoff did not last through the round");
    }
    record("4 KiB hits a second: during a handoff, and before", during, before);
  }

  private Workload.Data fill(
      Sandbox sandbox, Cluster cluster, Server server, Workload workload, int sets)
      throws Exception {
    Path folder = sandbox.folder("data");
    List<Workload.Data> all = new ArrayList<>();
    for (int set = 0; set < sets; set++) {
      all.add(workload.generate(seed + set, folder, sandbox.folder("requests")));
    }
    cluster.mount("data", folder.toString(), Map.of());
    Thread.sleep(IDLE_TIME);
    all.forEach(data -> warm(server, data.objects()));
    flushDisks(sandbox);
    return all.getLast();
  }

  private static long awaitMoved(Service taker, long bytes) {
    return Waiting.await("pages move")
        .until(() -> (long) taker.metrics().sum(MOVED), moved -> moved >= bytes);
  }

  private void record(String title, double ours, double reference) {
    System.err.printf("%s: %.0f, %.0f%n", title, ours, reference);
    results
        .computeIfAbsent(title, unused -> new ArrayList<>())
        .add(new Tables.Pair(ours, reference));
  }
}
