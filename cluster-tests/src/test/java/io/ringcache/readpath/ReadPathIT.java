package io.ringcache.readpath;

import static io.ringcache.readpath.Reads.FALLBACKS;
import static io.ringcache.readpath.Reads.KIB;
import static io.ringcache.readpath.Reads.MIB;
import static io.ringcache.readpath.Reads.READ_BYTES;
import static io.ringcache.readpath.Reads.UFS_BYTES;
import static io.ringcache.readpath.Reads.USED_BYTES;
import static io.ringcache.readpath.Reads.assertServes;
import static io.ringcache.readpath.Reads.openWhole;
import static io.ringcache.readpath.Reads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Fault;
import io.ringcache.harness.Http;
import io.ringcache.harness.Http.Reply;
import io.ringcache.harness.Metrics;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads from a healthy cluster: the right bytes, and what they cost the UFS. */
class ReadPathIT {
  private static final int STRIPE = 4 * MIB;

  @RegisterExtension static final Sandbox sandbox = new Sandbox();
  private static Cluster cluster;
  private static CountingS3 ufs;

  @BeforeAll
  static void startCluster() {
    cluster = new Cluster(sandbox).set("ring.stripe.size", STRIPE).start(3);
    ufs = cluster.mountCountingS3("data");
  }

  @BeforeEach
  void resetCounts() {
    ufs.resetCounts();
  }

  @AfterEach
  void nothingFellBack() {
    assertThat(cluster.sum(FALLBACKS)).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 4 * KIB, MIB - 1, MIB, MIB + 1, STRIPE, STRIPE + 1, 9 * STRIPE + 77})
  void theUfsSendsAnObjectOnce(int size) {
    Content content = ufs.put("once-" + size, size);
    Reply cold = cluster.worker(size).get("/data/once-" + size);
    content.assertIs(cold.body());
    assertThat(cold.header("X-Cache")).isEqualTo("MISS");
    assertThat(ufs.bytesSent()).isEqualTo(size);

    ufs.resetCounts();
    for (Service worker : cluster.runningWorkers()) {
      Reply warm = worker.get("/data/once-" + size);
      content.assertIs(warm.body());
      assertThat(warm.header("X-Cache")).isEqualTo("HIT");
      assertThat(warm.header("ETag")).isEqualTo('"' + CountingS3.etag(content) + '"');
    }
    assertThat(ufs.requests()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {10 * KIB, 6 * STRIPE + 5})
  void sixtyFourClientsOfAColdObjectShareOneFetch(int size) throws InterruptedException {
    String key = "herd-" + size;
    Content content = ufs.put(key, size);
    ufs.inject(key, new Fault.Latency(Duration.ofMillis(100)));
    CyclicBarrier start = new CyclicBarrier(64);
    together(
        64,
        client ->
            () -> {
              start.await();
              assertServes(cluster.worker(client).uri("/data/" + key), content);
            });
    assertThat(ufs.bytesSent()).isEqualTo(size);
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2})
  void rangesAcrossPagesAndStripesAreExact(long seed) throws InterruptedException {
    String path = "/data/ranges-" + seed;
    Content content = ufs.put("ranges-" + seed, 5L * STRIPE + 12_345);
    together(
        4,
        client ->
            () -> {
              Random random = new Random(100 * seed + client);
              for (int i = 0; i < 40; i++) {
                long start = nearAPageEdge(random, content.size() - 1);
                long end = start + 1 + nearAPageEdge(random, i % 4 == 0 ? 2 * STRIPE : MIB);
                Reply reply = cluster.worker(i).get(path, "Range", Http.range(start, end));
                end = Math.min(end, content.size());
                assertThat(reply.status()).isEqualTo(206);
                assertThat(reply.header("Content-Range"))
                    .isEqualTo("bytes " + start + "-" + (end - 1) + "/" + content.size());
                content.assertRange(start, end, reply.body());
              }
            });
    content.assertIs(cluster.worker(0).get(path).body());
    assertThat(ufs.bytesSent()).isEqualTo(content.size());
  }

  private static long nearAPageEdge(Random random, long limit) {
    long edge = random.nextLong(limit / MIB + 1) * MIB;
    long distance = random.nextBoolean() ? random.nextInt(-2, 3) : random.nextInt(MIB);
    return Math.clamp(edge + distance, 0, limit);
  }

  @Test
  void aSmallRangeOrAFooterCostsOnePage() {
    Content content = ufs.put("sparse", 1L << 40);
    long start = (1L << 35) + 1000;
    Reply middle = cluster.worker(0).get("/data/sparse", "Range", Http.range(start, start + 100));
    content.assertRange(start, start + 100, middle.body());
    Reply footer = cluster.worker(1).get("/data/sparse", "Range", "bytes=-8");
    content.assertRange(content.size() - 8, content.size(), footer.body());
    assertThat(ufs.bytesSent()).isEqualTo(2 * MIB);
  }

  @Test
  void headReadsNoDataAndAsksOnce() {
    Content content = ufs.put("head", 3 * STRIPE);
    for (Service worker : cluster.runningWorkers()) {
      Reply head = Http.call("HEAD", worker.uri("/data/head"));
      assertThat(head.header("Content-Length")).isEqualTo(Long.toString(content.size()));
      assertThat(head.header("Last-Modified")).isEqualTo("Wed, 01 Jan 2020 00:00:00 GMT");
    }
    assertThat(ufs.requests()).containsExactly(new CountingS3.Request("HEAD", "head", null));
  }

  @Test
  void theCountersAccountForEachByte() throws IOException {
    Map<String, Content> objects = Reads.putMany(ufs, "counted-", 20, 50 * KIB);
    long total = Reads.totalBytes(objects);
    List<Long> before = counters();
    for (Service worker : cluster.runningWorkers()) {
      assertServes(worker, objects);
    }
    assertGrowth(before, total, 2 * total, total, total);

    Content large = ufs.put("counted-large", 7L * STRIPE + 3);
    assertServes(cluster.worker(0).uri("/data/counted-large"), large);
    Waiting.await("the last page is stored")
        .until(() -> cluster.sum(USED_BYTES) - before.getLast() == total + large.size());
    long cache = cluster.sum(READ_BYTES, "source", "cache");
    long peer = cluster.sum(READ_BYTES, "source", "peer");
    for (Service worker : cluster.runningWorkers()) {
      assertServes(worker.uri("/data/counted-large"), large);
    }
    // Each byte is local to one of the three workers.
    Waiting.upTo(Duration.ofSeconds(5), "the counters")
        .untilAsserted(
            () -> {
              assertThat(cluster.sum(READ_BYTES, "source", "cache") - cache)
                  .isEqualTo(large.size());
              assertThat(cluster.sum(READ_BYTES, "source", "peer") - peer)
                  .isEqualTo(2 * large.size());
            });
    assertThat(cluster.sum(UFS_BYTES) - before.get(2)).isEqualTo(ufs.bytesSent());
  }

  /** Read from the UFS, read from a cache, sent by the UFS, and stored. */
  private static List<Long> counters() {
    long missed = cluster.sum(READ_BYTES, "source", "ufs");
    return List.of(
        missed, cluster.sum(READ_BYTES) - missed, cluster.sum(UFS_BYTES), cluster.sum(USED_BYTES));
  }

  private static void assertGrowth(List<Long> before, long... growth) {
    List<Long> expected = IntStream.range(0, 4).mapToObj(i -> before.get(i) + growth[i]).toList();
    Waiting.upTo(Duration.ofSeconds(5), "the counters")
        .untilAsserted(() -> assertThat(counters()).isEqualTo(expected));
  }

  @Test
  void clientsThatStallOrLeaveHoldNobodyUp() throws IOException {
    Content content = ufs.put("slow", 16L * STRIPE);
    List<InputStream> stalled = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      stalled.add(openWhole(cluster.worker(i).uri("/data/slow"), content));
      content.assertRange(0, 1000, stalled.getLast());
    }
    for (InputStream leaver : stalled.subList(3, 12)) {
      leaver.close();
    }
    assertServes(cluster.worker(0).uri("/data/slow"), content);
    for (InputStream body : stalled.subList(0, 3)) {
      try (body) {
        content.assertRange(1000, content.size(), body);
      }
    }
    assertThat(ufs.bytesSent()).isEqualTo(content.size());
  }

  @Test
  void aSlowUfsIsNotTakenForADeadWorker() throws InterruptedException {
    Content content = ufs.put("throttled", 10 * KIB);
    ufs.inject("throttled", new Fault.Latency(Duration.ofSeconds(3)));
    together(3, i -> () -> assertServes(cluster.worker(i).uri("/data/throttled"), content));
    assertThat(ufs.requests()).hasSize(1);
  }

  @Test
  void pipelinedRequestsAreAnsweredInOrder() throws IOException {
    ufs.put("first", 5);
    ufs.inject("first", new Fault.Latency(Duration.ofMillis(300)));
    String answers =
        Http.raw(
            cluster.worker(0).endpoint(),
            Http.rawGet("/data/first")
                + Http.rawGet("/data/absent")
                + Http.rawGet("/data/first", "Range: bytes=1-2", "Connection: close"));
    assertThat(answers).containsSubsequence("HTTP/1.1 200", "HTTP/1.1 404", "HTTP/1.1 206");
  }

  @Test
  void theCoordinatorAndTheCliSeeTheRing() {
    Service coordinator = cluster.newCoordinator().start();
    Metrics metrics = coordinator.metrics();
    assertThat(metrics.series("ringcache_ring_ownership_ratio", "cluster", "default")).hasSize(3);
    assertThat(metrics.sum("ringcache_ring_ownership_ratio")).isCloseTo(1, within(1e-6));
    assertThat(metrics.sum("ringcache_ring_imbalance_ratio")).isBetween(1.0, 1.05);
    for (String probe : List.of("live", "ready", "started")) {
      assertThat(coordinator.probe(probe).jsonPath().getString("status")).isEqualTo("UP");
      assertThat(cluster.worker(0).probe(probe).jsonPath().getString("status")).isEqualTo("UP");
    }
    String nodes = cluster.run("info", "nodes").succeeded().out();
    assertThat(nodes.lines().filter(line -> line.contains("ONLINE"))).hasSize(3);
  }
}
