package io.ringcache.worker;

import static io.ringcache.worker.InProcessCluster.PAGE;
import static io.ringcache.worker.InProcessCluster.STRIPE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringcache.free.AppliedFrees;
import io.ringcache.membership.Frees;
import io.ringcache.membership.Worker;
import io.ringcache.membership.WorkerStatus;
import io.ringcache.object.ByteRange;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.ufs.MemoryUfs;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What reads return, and what they cost the UFS. */
@Timeout(60)
class DataPlaneTest {
  @TempDir Path folder;
  InProcessCluster cluster;
  MemoryUfs ufs;

  @BeforeEach
  void start() throws IOException {
    restart(Duration.ofHours(1), 256L << 20);
  }

  void restart(Duration ttl, long capacityBytes) throws IOException {
    if (cluster != null) {
      cluster.close();
    }
    cluster = new InProcessCluster(folder, ttl, capacityBytes);
    ufs = cluster.ufs;
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void aColdSmallObjectCostsOneRequestAndAWarmOneNone() throws Exception {
    byte[] content = cluster.put("small", 5000);
    int other = (cluster.owner("small", 0) + 1) % 3;

    assertServes(cluster.get(other, "small"), content, "MISS");
    for (int worker = 0; worker < 3; worker++) {
      assertServes(cluster.get(worker, "small"), content, "HIT");
    }

    assertThat(ufs.gets()).hasSize(1);
    assertThat(ufs.stats()).isZero();
    assertThat(cluster.count("ringcache.read.bytes", "source", "ufs")).isEqualTo(5000);
    assertThat(cluster.count("ringcache.read.bytes", "source", "cache")).isEqualTo(5000);
    assertThat(cluster.count("ringcache.read.bytes", "source", "peer")).isEqualTo(10_000);
  }

  @Test
  void readsGoRoundTheStoreWhileAFreeIsPending() throws Exception {
    byte[] content = cluster.put("big", 4 * STRIPE);
    int owner = cluster.owner("big", 1);
    AppliedFrees frees = cluster.planes.get(owner).frees();

    // A free cannot finish while its lock is held.
    synchronized (frees) {
      frees.follow(new Frees(List.of(new Frees.Free(1, "", ""))));
      assertThat(cluster.get((owner + 1) % 3, "big").body()).isEqualTo(content);
      assertThat(cluster.stores.get(owner).usedBytes()).isZero();
    }
  }

  @Test
  void concurrentReadersMakeTheUfsSendEachByteOnce() throws Exception {
    byte[] content = cluster.put("big", 7 * STRIPE + 123);
    List<Callable<byte[]>> readers =
        IntStream.range(0, 48)
            .<Callable<byte[]>>mapToObj(i -> () -> cluster.get(i % 3, "big").body())
            .toList();
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (var body : threads.invokeAll(readers)) {
        assertThat(Arrays.mismatch(body.get(), content)).isEqualTo(-1);
      }
    }
    assertThat(ufs.bytesSent()).isEqualTo(content.length);
    assertThat(cluster.count("ringcache.ufs.bytes")).isEqualTo(content.length);
  }

  @Test
  void anyRangeThroughAnyWorkerIsRightAndNoPageIsFetchedTwice() throws Exception {
    byte[] content = cluster.put("ranges", 5 * STRIPE + 77);
    Random random = new Random(1);
    for (int i = 0; i < 300; i++) {
      int start = random.nextInt(content.length);
      int end = Math.min(content.length, start + 1 + random.nextInt(1 << random.nextInt(22)));
      var response = cluster.get(i % 3, "ranges", "Range", "bytes=" + start + "-" + (end - 1));
      assertThat(response.statusCode()).isEqualTo(206);
      assertThat(response.body()).isEqualTo(Arrays.copyOfRange(content, start, end));
    }
    assertThat(ufs.bytesSent()).isLessThanOrEqualTo(content.length);
  }

  @Test
  void aSmallColdRangeFetchesOnePage() throws Exception {
    cluster.put("big", 4 * STRIPE);
    int start = 2 * STRIPE + 3 * PAGE;
    cluster.get(0, "big", "Range", "bytes=" + (start + 10) + "-" + (start + 20));
    assertThat(ufs.gets())
        .containsExactly(new MemoryUfs.Get("big", new ByteRange(start, start + PAGE)));
  }

  @Test
  void aReaderOfAdjacentRangesIsReadAheadOfAndItsBytesStillCountAsMisses() throws Exception {
    restart(Duration.ofHours(1), 4L << 20);
    cluster.put("big", STRIPE);
    for (int start = 0; start < STRIPE; start += PAGE) {
      cluster.get(0, "big", "Range", "bytes=" + start + "-" + (start + PAGE - 1));
    }
    assertThat(cluster.count("ringcache.ufs.bytes", "cause", "read_ahead")).isPositive();
    assertThat(cluster.count("ringcache.read.bytes", "source", "ufs")).isEqualTo(STRIPE);
    assertThat(ufs.bytesSent()).isEqualTo(STRIPE);
    assertThat(ufs.gets()).hasSizeLessThan(STRIPE / PAGE);
  }

  @Test
  void edgesOfRangesAndEmptyObjectsAreAsInS3() throws Exception {
    byte[] content = cluster.put("ten", 10);
    cluster.put("empty", 0);
    for (int worker = 0; worker < 3; worker++) {
      assertThat(cluster.get(worker, "ten", "Range", "bytes=10-").statusCode()).isEqualTo(416);
      assertThat(cluster.get(worker, "ten", "Range", "bytes=-0").statusCode()).isEqualTo(416);
      assertThat(cluster.get(worker, "ten", "Range", "bytes=-3").body()).hasSize(3);
      assertThat(cluster.get(worker, "ten", "Range", "bytes=9-2").body()).isEqualTo(content);
      assertThat(cluster.head(worker, "ten", "Range", "bytes=2-4").headers().map())
          .containsEntry("content-length", List.of("3"));
      assertThat(cluster.get(worker, "empty").statusCode()).isEqualTo(200);
      assertThat(cluster.get(worker, "empty", "Range", "bytes=-5").statusCode()).isEqualTo(200);
      assertThat(cluster.get(worker, "empty", "Range", "bytes=0-5").statusCode()).isEqualTo(416);
      assertThat(cluster.get(worker, "absent").statusCode()).isEqualTo(404);
    }
  }

  @Test
  void conditionsAreDecidedWithoutFetchingAndAgainstTheCurrentVersion() throws Exception {
    var headers = Map.of("content-type", "text/plain", "x-amz-meta-a", "b");
    String old = '"' + ufs.put("k", new byte[9], headers, true).etag() + '"';
    for (int worker = 0; worker < 3; worker++) {
      assertThat(cluster.head(worker, "k").headers().map())
          .containsEntry("content-type", List.of("text/plain"))
          .containsEntry("x-amz-meta-a", List.of("b"));
      assertThat(cluster.get(worker, "k", "If-None-Match", old).statusCode()).isEqualTo(304);
    }
    assertThat(ufs.gets()).isEmpty();

    String current = '"' + ufs.put("k", new byte[5]).etag() + '"';
    assertThat(cluster.get(0, "k", "If-Match", current).body()).hasSize(5);
    assertThat(cluster.get(0, "k", "If-Match", old).statusCode()).isEqualTo(412);
    assertThat(cluster.get(0, "k", "Range", "bytes=1-2", "If-Range", old).body()).hasSize(5);
    assertThat(cluster.get(0, "k", "Range", "bytes=1-2", "If-Range", current).body()).hasSize(2);
  }

  @Test
  void noCacheRevalidatesAndAnExpiredTtlCostsNoBytes() throws Exception {
    byte[] first = cluster.put("k", 100);
    cluster.get(0, "k");
    byte[] second = cluster.put("k", 100);
    assertThat(cluster.get(0, "k").body()).isEqualTo(first);
    assertThat(cluster.get(0, "k", "Cache-Control", "no-cache").body()).isEqualTo(second);

    restart(Duration.ZERO, 256L << 20);
    cluster.put("other", 3 * PAGE);
    for (int worker = 0; worker < 3; worker++) {
      cluster.get(worker, "other");
    }
    assertThat(ufs.bytesSent()).isEqualTo(3 * PAGE);
    assertThat(ufs.stats()).isEqualTo(2);
  }

  @Test
  void aReplacementBeforeTheFirstByteRestartsTheRead() throws Exception {
    cluster.put("k", 3 * STRIPE);
    for (int worker = 0; worker < 3; worker++) {
      cluster.head(worker, "k", "Cache-Control", "no-cache");
      byte[] replaced = cluster.put("k", 3 * STRIPE + worker + 1);
      assertThat(cluster.get(worker, "k").body()).isEqualTo(replaced);
      cluster.put("k", 3 * STRIPE);
    }
  }

  @Test
  void aReplacementAfterTheFirstByteCutsTheResponse() throws Exception {
    cluster.put("k", 3 * STRIPE);
    cluster.get(0, "k", "Range", "bytes=0-10");
    byte[] replaced = cluster.put("k", 3 * STRIPE);

    assertThatThrownBy(() -> cluster.stream(0, "k").readAllBytes()).isInstanceOf(IOException.class);
    assertThat(cluster.get(0, "k").body()).isEqualTo(replaced);
  }

  @Test
  void aFailingUfsIsNeverNotFoundAndABrokenBodyIsResumed() throws Exception {
    byte[] content = cluster.put("k", 2 * STRIPE);
    ufs.setHook(
        (operation, key) -> {
          throw new ReadException(Reason.UFS_FAILED, "it is down");
        });
    for (int worker = 0; worker < 3; worker++) {
      var response = cluster.get(worker, "k");
      assertThat(response.statusCode()).isGreaterThanOrEqualTo(500);
      assertThat(response.body()).asString().contains("it is down");
    }
    AtomicInteger reads = new AtomicInteger();
    ufs.setHook(
        (operation, key) -> {
          if (operation.equals("read") && reads.incrementAndGet() % 5 == 0) {
            throw new ReadException(Reason.UFS_FAILED, "the body ended early");
          }
        });
    assertServes(cluster.get(0, "k"), content, "MISS");
    assertThat(cluster.count("ringcache.ufs.fallback")).isZero();
  }

  @Test
  void aWorkerThatDiesMidReadCostsSpeedOnly() throws Exception {
    byte[] content = cluster.put("big", 40 * STRIPE);
    cluster.get(0, "big");
    try (InputStream body = cluster.stream(0, "big")) {
      assertThat(body.readNBytes(10)).isEqualTo(Arrays.copyOf(content, 10));
      cluster.planes.get(1).close();
      assertThat(Arrays.mismatch(body.readAllBytes(), Arrays.copyOfRange(content, 10, 40 * STRIPE)))
          .isEqualTo(-1);
    }
    assertThat(cluster.count("ringcache.ufs.fallback.bytes", "reason", "owner_unreachable"))
        .isPositive()
        .isEqualTo(ufs.bytesSent() - content.length);
  }

  @Test
  void anOfflineOwnerIsNotAsked() throws Exception {
    byte[] content = cluster.put("k", 1000);
    int owner = cluster.owner("k", 0);
    cluster.announce(owner, worker -> at(worker, worker.dataPort(), WorkerStatus.OFFLINE));

    assertServes(cluster.get((owner + 1) % 3, "k"), content, "FALLBACK");
    assertThat(cluster.count("ringcache.ufs.fallback", "reason", "owner_offline")).isEqualTo(1);
  }

  @Test
  void aSilentOwnerIsReadRoundButASlowUfsIsWaitedFor() throws Exception {
    byte[] content = cluster.put("k", 1000);
    int owner = cluster.owner("k", 0);
    ufs.setHook((operation, key) -> LockSupport.parkNanos(1_000_000_000L));
    assertServes(cluster.get((owner + 1) % 3, "k"), content, "MISS");

    ufs.setHook((operation, key) -> {});
    try (var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      cluster.announce(owner, worker -> at(worker, silent.getLocalPort(), WorkerStatus.ONLINE));
      assertServes(cluster.get((owner + 1) % 3, "k"), content, "FALLBACK");
    }
  }

  @Test
  void anObjectLargerThanTheCachesIsServed() throws Exception {
    restart(Duration.ofHours(1), 2L << 20);
    byte[] content = cluster.put("big", 20 * STRIPE);
    for (int worker = 0; worker < 3; worker++) {
      assertThat(Arrays.mismatch(cluster.get(worker, "big").body(), content)).isEqualTo(-1);
    }
  }

  @Test
  void aStoreThatTakesNothingTurnsFillsIntoFallbacks() throws Exception {
    byte[] content = cluster.put("k", 3 * PAGE);
    cluster.stores.get(cluster.owner("k", 0)).close();
    for (int worker = 0; worker < 3; worker++) {
      assertServes(cluster.get(worker, "k"), content, "FALLBACK");
    }
    assertThat(cluster.count("ringcache.ufs.fallback", "reason", "disk_error")).isEqualTo(3);
  }

  @Test
  void anUnsettledFileIsServedAndNotKept() throws Exception {
    byte[] content = new byte[STRIPE + 5];
    ufs.put("young", content, Map.of(), false);
    for (int worker = 0; worker < 3; worker++) {
      assertServes(cluster.get(worker, "young"), content, "MISS");
    }
    assertThat(cluster.stores).allMatch(store -> store.usedBytes() == 0);
  }

  private static Worker at(Worker worker, int port, WorkerStatus status) {
    return new Worker(worker.id(), worker.host(), port, 1, worker.capacityBytes(), status);
  }

  private static void assertServes(HttpResponse<byte[]> response, byte[] content, String xCache) {
    assertThat(response.statusCode()).isEqualTo(200);
    assertThat(Arrays.mismatch(response.body(), content)).isEqualTo(-1);
    assertThat(response.headers().firstValue("X-Cache")).contains(xCache);
  }
}
