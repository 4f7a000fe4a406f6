package io.ringcache.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Fault;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;

/** The Java client, against three workers that require signatures. */
class JavaClientIT {
  private static final int MIB = 1 << 20;

  @RegisterExtension static final Sandbox sandbox = new Sandbox();
  private static Cluster cluster;
  private static CountingS3 ufs;
  private static Path folder;

  private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  private CacheClient client;

  @BeforeAll
  static void startCluster() {
    cluster =
        new Cluster(sandbox)
            .set("ring.stripe.size", "1MB")
            .set("user.dynamic.consistent.hash.ring.enabled", false)
            .set("s3.access.key", "reader")
            .set("s3.secret.key", "the reader's secret")
            .start(3);
    ufs = cluster.mountCountingS3("data");
    folder = cluster.mountFolder("files");
  }

  @BeforeEach
  void connect() throws IOException {
    client = builder().meterRegistry(meters).connect();
    awaitOnline(3);
    Waiting.await("the mounts").until(() -> client.list("/").count() == 2);
    ufs.resetCounts();
  }

  @AfterEach
  void mend() {
    client.close();
    IntStream.range(0, 3)
        .mapToObj(cluster::worker)
        .filter(worker -> !worker.isRunning())
        .forEach(Service::start);
    cluster.awaitAgreement();
  }

  private static CacheClient.Builder builder() {
    return CacheClient.builder(cluster.worker(0).endpoint().toString())
        .keys("reader", "the reader's secret");
  }

  @Test
  void readsEachStripeFromItsOwnerAndTheUfsOnce() throws IOException {
    Content content = ufs.put("a b+c%/é", 20 * MIB + 17);
    long forwarded = cluster.sum("ringcache_read_bytes_total", "source", "peer");

    content.assertIs(readAll(client, "/data/a b+c%/é"));
    content.assertIs(readAll(client, ufs.ufsUri() + "/a b+c%/é"));

    assertThat(ufs.bytesSent()).isEqualTo(content.size());
    assertThat(cluster.sum("ringcache_read_bytes_total", "source", "peer")).isEqualTo(forwarded);
    assertThat(count("ringcache.client.read.bytes")).isEqualTo(2 * content.size());
    assertThat(count("ringcache.client.read.bytes", "source", "cache"))
        .isGreaterThanOrEqualTo(content.size());
    assertThat(client.open("/data/a b+c%/é").cachedBytes()).isEqualTo(content.size());
  }

  @Test
  void manyThreadsReadAtAnyPosition() throws IOException {
    Content content = ufs.put("random", 5 * MIB + 3);
    CacheObject object = client.open("/data/random");

    IntStream.range(0, 200)
        .parallel()
        .forEach(
            seed -> {
              Random random = new Random(seed);
              long start = random.nextLong(content.size());
              ByteBuffer buffer = ByteBuffer.allocate(1 + random.nextInt(2 * MIB));
              long end = Math.min(content.size(), start + buffer.capacity());
              try {
                int count = object.read(start, buffer);
                content.assertRange(start, end, Arrays.copyOf(buffer.array(), count));
              } catch (IOException e) {
                throw new AssertionError("seed " + seed, e);
              }
            });

    assertThat(object.read(content.size(), ByteBuffer.allocate(1))).isEqualTo(-1);
    assertThat(ufs.bytesSent()).as("%s", ufs.requests()).isEqualTo(content.size());
  }

  @Test
  void anEmptyObjectHasItsOwnHeaders() throws IOException {
    ufs.put("empty", 0);
    try (ObjectStream stream = client.read("/data/empty")) {
      assertThat(stream.read()).isEqualTo(-1);
      assertThat(stream.info().headers()).isEqualTo(client.stat("/data/empty").headers());
    }
  }

  @Test
  void aPinnedReadNeverGivesAnotherVersion() throws IOException {
    ufs.put("changing", 3 * MIB);
    CacheObject object = client.open("/data/changing");
    Content second = ufs.put("changing", 3 * MIB);

    assertFails(Reason.CHANGED, () -> object.read(2 * MIB, ByteBuffer.allocate(10)));
    second.assertIs(readAll(client, "/data/changing"));
  }

  @Test
  void listsAcrossPagesInByteOrder() throws IOException {
    Files.createDirectories(folder.resolve("many/a"));
    Files.createFile(folder.resolve("many/a/x +&<%é"));
    Files.createFile(folder.resolve("many/a.b"));
    for (int i = 0; i < 1200; i++) {
      Files.createFile(folder.resolve("many/f" + i));
    }

    assertThat(client.list("/files/many").map(Entry::path))
        .hasSize(1202)
        .isSorted()
        .startsWith("/files/many/a.b", "/files/many/a/");
    assertThat(client.listTree(folder + "/many/a").map(Entry::path))
        .containsExactly("/files/many/a/x +&<%é");
    assertThat(client.list("/files/none")).isEmpty();
  }

  @Test
  void failuresKeepTheirMeaning() {
    ufs.put("forbidden", 1);
    ufs.inject("forbidden", new Fault.Status(403, "AccessDenied"));

    assertFails(Reason.NOT_FOUND, () -> client.read("/data/none"));
    assertFails(Reason.NOT_FOUND, () -> client.stat("/data/none"));
    assertFails(Reason.NO_SUCH_MOUNT, () -> client.read("/other/a"));
    assertFails(Reason.DENIED, () -> client.read("/data/forbidden"));
    assertFails(Reason.DENIED, () -> builder().keys("reader", "wrong").connect());
    assertFails(
        Reason.PEER_FAILED,
        () -> CacheClient.builder(sandbox.refusingEndpoint().toString()).connect());
    client.close();
    assertThatThrownBy(() -> client.read("/data/a")).hasMessageContaining("closed");
  }

  @Test
  void aStreamGoesOnThroughOtherWorkersWhenItsOnlyKnownOneIsKilled() throws IOException {
    Content content = ufs.put("survivor", 40 * MIB);

    try (InputStream in = client.read("/data/survivor")) {
      content.assertRange(0, MIB, in);
      cluster.worker(0).process().kill();
      content.assertRange(MIB, content.size(), in);
    }

    assertThat(count("ringcache.client.detours")).isPositive();
    assertThat(count("ringcache.ufs.fallback.bytes")).isZero();
  }

  @Test
  void aFrozenOwnerIsReadRound() throws IOException {
    // Not from the counted UFS: the worker reads on for its queued requests when it thaws.
    Content content = new Content(1, 30 * MIB);
    content.writeTo(folder.resolve("frozen"));
    cluster.worker(1).process().signal("STOP");
    try {
      content.assertIs(readAll(client, "/files/frozen"));
    } finally {
      cluster.worker(1).process().signal("CONT");
    }
    assertThat(count("ringcache.client.detours")).isPositive();
  }

  @Test
  void followsTheRingAndWithCredentialsReadsTheUfsItself() throws IOException {
    Content content = ufs.put("direct", 30 * MIB);
    client.close();
    client =
        builder()
            .meterRegistry(meters)
            .ufsFallback("data", AnonymousCredentialsProvider.create())
            .connect();

    cluster.worker(2).process().stop();
    cluster.awaitAgreement();
    long start = System.nanoTime();
    awaitOnline(2);
    System.out.printf("The client followed %d ms later%n", (System.nanoTime() - start) / 1000_000);
    content.assertIs(readAll(client, "/data/direct"));

    long offlineBytes =
        client.open("/data/direct").stripes().stream()
            .filter(stripe -> !stripe.online())
            .mapToLong(Stripe::length)
            .sum();
    assertThat(count("ringcache.ufs.fallback.bytes", "reason", "owner_offline"))
        .isPositive()
        .isEqualTo(offlineBytes);
    assertThat(count("ringcache.client.detours")).isZero();
  }

  /** The limit is far below the refresh interval, so only an announcement can meet it. */
  private void awaitOnline(int workers) {
    var gauge = meters.get("ringcache.client.workers").tag("status", "ONLINE").gauge();
    Waiting.upTo(Duration.ofSeconds(10), "the client sees " + workers + " workers")
        .until(() -> gauge.value() == workers);
  }

  private long count(String meter, String... tags) {
    return (long)
        meters.get(meter).tags(tags).counters().stream().mapToDouble(Counter::count).sum();
  }

  private static byte[] readAll(CacheClient from, String path) throws IOException {
    try (InputStream in = from.read(path)) {
      return in.readAllBytes();
    }
  }

  private static void assertFails(Reason reason, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            ReadException.class, e -> assertThat(e.reason()).as("%s", e).isEqualTo(reason));
  }
}
