package io.ringcache.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.restassured.path.json.JsonPath;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Fault;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs while coordinators and workers come and go. */
class JobFailuresIT {
  private static final int FILES = 120;
  private static final long FILE_BYTES = 100_000;
  private static final String USED = "ringcache_cache_used_bytes";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private Cluster cluster;
  private Service leader;
  private CountingS3 ufs;
  private DataSet data;
  private JobApi api;
  private Fault.StallAt stall;

  private void start(int workers, Map<String, String> properties) {
    cluster = new Cluster(sandbox).set("worker.failure.detection.timeout", "4s");
    properties.forEach(cluster::set);
    leader = cluster.newCoordinator().launch();
    ufs = cluster.start(workers).mountCountingS3("data");
    api = JobApi.of(cluster, leader.awaitReady());
    data = new DataSet(ufs, "set").putMany(FILES, FILE_BYTES);
  }

  /** Holds one file back, so that the job stays in its first pass with all the others fetched. */
  private String loadUpToAStall() {
    stall = ufs.inject("set/f0060", new Fault.StallAt(0));
    String id = api.load(data.path(), Map.of());
    awaitAllButOne();
    return id;
  }

  private void awaitAllButOne() {
    Waiting.await("the rest is cached").until(() -> cluster.sum(USED) == data.bytes() - FILE_BYTES);
  }

  @ParameterizedTest(name = "leader {0}, worker {1}")
  @CsvSource({"true,false", "false,true", "true,true"})
  void aLoadSurvivesKills(boolean killLeader, boolean killWorker) {
    start(3, Map.of());
    api = api.at(cluster.newCoordinator().start());
    String id = loadUpToAStall();
    long share = killWorker ? (long) cluster.worker(2).metrics().sum(USED) : 0;

    if (killLeader) {
      leader.process().kill();
    }
    if (killWorker) {
      cluster.worker(2).process().kill();
    }
    stall.release();

    assertThat(api.succeeds(id).getLong("filesProcessed")).isEqualTo(FILES);
    assertThat(ufs.bytesSent()).isBetween(data.bytes() + share, data.bytes() + share + FILE_BYTES);
    data.assertCached(cluster.worker(0));
  }

  @Test
  void aLoadSurvivesAJoin() {
    start(2, Map.of());
    String id = loadUpToAStall();

    cluster.start(1);
    stall.release();

    assertThat(api.succeeds(id).getInt("pass")).isEqualTo(2);
    long share = (long) cluster.worker(2).metrics().sum(USED);
    assertThat(share).isPositive();
    assertThat(ufs.bytesSent()).isLessThanOrEqualTo(data.bytes() + share);
    data.assertCached(cluster.worker(0));
  }

  @Test
  void aPausedLeaderThatWakesChangesNothing() {
    start(1, Map.of());
    api = api.at(cluster.newCoordinator().start());
    String id = api.load(data.path(), Map.of("bandwidth", "4MB"));
    Waiting.await("the load begins").until(() -> ufs.bytesSent() > 0);
    leader.process().signal("STOP");
    api.succeeds(id);
    assertThat(ufs.bytesSent()).isEqualTo(data.bytes());
    api.succeeds(api.free(data.path()));
    String before = api.job(id).prettify();
    ufs.resetCounts();

    leader.process().signal("CONT");

    Waiting.await("it follows")
        .during(Duration.ofSeconds(2))
        .until(
            () ->
                leader.isUp("ready") && leader.metrics().sum("ringcache_coordinator_leader") == 0);
    assertThat(api.at(leader).job(id).prettify()).isEqualTo(before);
    assertThat(ufs.bytesSent()).isZero();
    assertThat(cluster.sum(USED)).isZero();
  }

  @Test
  void aLoadOutlastsRestartsOfEtcdAndOfItsWorkerAndMendsADamagedPage() throws IOException {
    start(1, Map.of());
    Service worker = cluster.worker(0);
    String id = loadUpToAStall();
    cluster.etcd().process().kill();
    worker.process().kill();
    cluster.etcd().start();
    worker.start();
    stall.release();
    assertThat(api.succeeds(id).getInt("pass")).isGreaterThan(1);
    assertThat(ufs.bytesSent()).isLessThanOrEqualTo(data.bytes() + FILE_BYTES);

    worker.process().kill();
    Path segment = worker.cacheFolder().resolve("ringcache/segments");
    try (Stream<Path> files = Files.list(segment)) {
      segment = files.filter(file -> file.toString().endsWith(".data")).findAny().orElseThrow();
    }
    try (FileChannel file = FileChannel.open(segment, StandardOpenOption.WRITE)) {
      file.write(ByteBuffer.allocate(64), 0);
    }
    worker.start();
    ufs.resetCounts();
    api.succeeds(api.load(data.path(), Map.of()));
    assertThat(ufs.bytesSent()).isEqualTo(FILE_BYTES);
    data.assertCached(worker);
  }

  @Test
  void threeDisturbedPassesFailAndFinishedJobsExpire() {
    start(1, Map.of("job.retention.time", "3s"));
    String id = loadUpToAStall();
    api.succeeds(api.free(data.path()));
    for (int pass = 2; pass <= 3; pass++) {
      Fault.StallAt earlier = stall;
      stall = ufs.inject("set/late" + pass, new Fault.StallAt(0));
      data.put("late" + pass, FILE_BYTES);
      earlier.release();
      awaitAllButOne();
      api.succeeds(api.free(data.path()));
    }
    stall.release();

    assertThat(api.fails(id).getString("message")).contains("3 passes were disturbed", "dropped");
    Waiting.await("the jobs expire")
        .until(() -> api.call().get("/jobs").jsonPath().getList("jobs").isEmpty());
  }

  @Test
  void inAStaticRingAnOfflineOwnerFailsItsFilesAndRecoversAfterARestart() throws IOException {
    start(
        2,
        Map.of(
            "user.dynamic.consistent.hash.ring.enabled",
            "false",
            "worker.failure.detection.timeout",
            "3s"));
    DataSet freed = new DataSet(ufs, "freed").putMany(40, 1000);
    freed.ufsBytesToRead(cluster.worker(0));
    Service absent = cluster.worker(1);
    absent.process().stop();
    api.succeeds(api.free(freed.path()));
    ufs.resetCounts();

    JsonPath job = api.fails(api.load(data.path(), Map.of()));

    long missing = job.getLong("filesFailed") * FILE_BYTES;
    assertThat(missing).isPositive().isEqualTo(data.bytes() - ufs.bytesSent());
    assertThat(job.getString("failedFiles[0].cause")).contains(absent.id().toString(), "offline");

    absent.start();
    cluster.awaitAgreement();
    assertThat(freed.ufsBytesToRead(absent))
        .as("a free reaches an absent worker")
        .isEqualTo(freed.bytes());
    ufs.resetCounts();
    cluster
        .run("job", "load", "--path", "s3://origin/set", "--submit", "--skip-if-exists")
        .succeeded();
    Waiting.await("the recovery succeeds")
        .until(
            () ->
                cluster
                    .run("job", "load", "--path", "s3://origin/set", "--progress")
                    .out()
                    .contains("SUCCEEDED"));
    assertThat(ufs.bytesSent()).isEqualTo(missing);
    data.assertCached(absent);

    absent.process().kill();
    absent.start();
    cluster.awaitAgreement();
    freed.assertCached(absent);
  }
}
