package io.ringcache.bench;

import io.restassured.path.json.JsonPath;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.jobs.JobApi;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** rclone gets the one core that the worker and the coordinator share. The UFS has the other. */
@Command(name = "load", description = "A load job against `rclone copy`, from a distant UFS.")
final class LoadBench extends Benchmark {
  private static final long MIB = 1 << 20;
  private static final Duration LIMIT = Duration.ofMinutes(10);
  private static final long BANDWIDTH = 40 * MIB;

  @Option(names = "--small", paramLabel = "N", description = "How many files of 16 KiB.")
  private int smallFiles = 20_000;

  @Option(names = "--large", paramLabel = "N", description = "How many files of 256 MiB.")
  private int largeFiles = 8;

  @Option(
      names = "--transfers",
      split = ",",
      paramLabel = "N",
      defaultValue = "8,32,128",
      description = "rclone's concurrencies. The best one counts.")
  private List<Integer> transfers;

  private final Map<String, List<Tables.Pair>> results = new LinkedHashMap<>();

  @Override
  String measure() {
    for (int round = 0; round < rounds; round++) {
      inSandbox(this::measureRound);
    }
    return Tables.pairs(results);
  }

  private void measureRound(Sandbox sandbox) throws Exception {
    Cluster cluster = cluster(sandbox).set("worker.page.store.sizes", "1TB");
    Servers.worker(cluster.newWorker(), runtime);
    Service coordinator = cluster.newCoordinator();
    ProcessBuilder command = onWorkersCore(coordinator.command());
    command.environment().put("RINGCACHE_RUNTIME", runtime);
    JobApi api = JobApi.of(cluster, coordinator.launch(command).awaitReady());
    CountingS3 ufs = cluster.mountCountingS3("data");
    ufs.beFar(Duration.ofMillis(20), 80 * MIB);

    long small = put(ufs, "small", smallFiles, 16 << 10);
    // rclone goes first, so that the UFS's own code is compiled before either's best run.
    double copied = bestCopySeconds(sandbox, ufs, "small", small);
    double loaded = loadSeconds(sandbox, api, ufs, "small", small, Map.of());
    record(
        "16 KiB files a second: loaded, and copied by rclone",
        smallFiles / loaded,
        smallFiles / copied);

    long large = put(ufs, "large", largeFiles, 256 * MIB);
    copied = bestCopySeconds(sandbox, ufs, "large", large);
    loaded = loadSeconds(sandbox, api, ufs, "large", large, Map.of());
    record(
        "256 MiB files, MiB/s: loaded, and copied by rclone",
        large / loaded / MIB,
        large / copied / MIB);

    long paced = put(ufs, "paced", 5, BANDWIDTH);
    loaded = loadSeconds(sandbox, api, ufs, "paced", paced, Map.of("bandwidth", BANDWIDTH));
    record(
        "MiB/s under --bandwidth, and that limit", paced / loaded / MIB, (double) BANDWIDTH / MIB);
  }

  private static long put(CountingS3 ufs, String folder, int files, long size) {
    for (int i = 0; i < files; i++) {
      ufs.put("%s/%07d".formatted(folder, i), size);
    }
    return files * size;
  }

  private static double loadSeconds(
      Sandbox sandbox,
      JobApi api,
      CountingS3 ufs,
      String folder,
      long bytes,
      Map<String, ?> options) {
    flushDisks(sandbox);
    ufs.resetCounts();
    JsonPath job = api.succeeds(api.load("/data/" + folder, options), LIMIT);
    requireSent(ufs, bytes);
    return JobApi.secondsOf(job);
  }

  private double bestCopySeconds(Sandbox sandbox, CountingS3 ufs, String folder, long bytes) {
    double best = Double.MAX_VALUE;
    for (int concurrency : transfers) {
      Path copy = sandbox.folder("copy");
      List<String> words =
          new ArrayList<>(List.of("rclone", "copy", ":s3:origin/" + folder, "" + copy));
      words.addAll(
          List.of(
              "--config=" + sandbox.folder("rclone").resolve("conf"),
              "--s3-provider=Minio",
              "--s3-endpoint=" + ufs.endpoint(),
              "--s3-access-key-id=counting-access",
              "--s3-secret-access-key=counting-secret",
              "--s3-list-version=2",
              "--transfers=" + concurrency,
              "--checkers=" + concurrency,
              // All that spares it a request or a checksum, and lets it split large files.
              "--fast-list",
              "--no-check-dest",
              "--ignore-checksum",
              "--use-server-modtime",
              "--multi-thread-cutoff=32M",
              "--multi-thread-streams=" + Math.max(1, concurrency / largeFiles)));
      flushDisks(sandbox);
      ufs.resetCounts();
      long began = System.nanoTime();
      sandbox.start("rclone", onWorkersCore(sandbox.isolated(words))).awaitExit(LIMIT).succeeded();
      double seconds = (System.nanoTime() - began) / 1e9;
      requireSent(ufs, bytes);
      System.err.printf(
          "rclone, %s, %d at once: %.2f s, %d requests%n",
          folder, concurrency, seconds, ufs.requests().size());
      best = Math.min(best, seconds);
      Sandbox.deleteTree(copy);
    }
    return best;
  }

  private static ProcessBuilder onWorkersCore(ProcessBuilder command) {
    command.command().addAll(0, List.of("taskset", "-c", "0"));
    return command;
  }

  private static void requireSent(CountingS3 ufs, long bytes) {
    if (ufs.bytesSent() != bytes) {
      throw new IllegalStateException("the UFS sent " + ufs.bytesSent() + " bytes, not " + bytes);
    }
  }

  private void record(String title, double ours, double reference) {
    System.err.printf("%s: %.0f, %.0f%n", title, ours, reference);
    results
        .computeIfAbsent(title, unused -> new ArrayList<>())
        .add(new Tables.Pair(ours, reference));
  }
}
