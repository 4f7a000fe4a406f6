package io.ringcache.handoff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Workers that stop, crash and come back. */
class ReturnsIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private final WarmCluster warm = new WarmCluster(sandbox);
  private final Cluster cluster = warm.cluster;

  @Test
  void aWorkerBackFromALongAbsenceGetsWhatWasCachedForIt() {
    warm.set("worker.failure.detection.timeout", "2s").start(3, 0.35);
    cluster.worker(2).process().stop();
    Waiting.await("it leaves the ring")
        .until(() -> warm.json("info", "ring").get("workers").size() == 2);
    long meanwhile =
        warm.add("meanwhile/", warm.totalBytes() * 2 / 3).values().stream()
            .mapToLong(Content::size)
            .sum();

    cluster.worker(2).start();
    warm.readThrough(cluster.worker(2));

    warm.assertAllInPlace();
    assertThat(cluster.sum(WarmCluster.MOVED)).isBetween(meanwhile / 4, meanwhile / 2);
  }

  @Test
  void aWorkerOnItsOldDisksUnderANewUuidStrandsNothing() {
    warm.set("user.dynamic.consistent.hash.ring.enabled", false).start(3, 0.7);
    String old = warm.id(2);
    cluster.worker(2).process().kill();
    WarmCluster.rename(cluster.worker(2));

    cluster.worker(2).start();
    warm.readThrough(cluster.worker(2));

    warm.assertAllInPlace();
    assertThat(cluster.run("info", "nodes").out()).doesNotContain(old);
  }

  @Test
  void aRollingRestartMovesNothingAndCostsOnlyTheFallbacks() {
    warm.set("worker.failure.detection.timeout", "60s").start(3, 0.7);
    long fallbackBytes = 0;

    for (int i = 0; i < 3; i++) {
      Service entrance = cluster.worker(i + 1);
      warm.readThrough(entrance);
      cluster.worker(i).process().stop();
      warm.assertNoReadFailed();
      cluster.worker(i).start();
      cluster.awaitAgreement();
      warm.assertNoReadFailed();
      warm.stopReading();
      fallbackBytes +=
          (long) entrance.metrics().sum("ringcache_ufs_bytes_total", "cause", "fallback");
      assertThat(cluster.sum(WarmCluster.MOVED)).isZero();
    }

    assertThat(ufsBytesAndReset()).isEqualTo(fallbackBytes).isPositive();
    warm.assertAllInPlace();
  }

  private long ufsBytesAndReset() {
    long bytes = warm.ufs.bytesSent();
    warm.ufs.resetCounts();
    return bytes;
  }

  @Test
  void aHandoffFinishesAfterTheGiverAndThenTheTakerAreKilled() {
    warm.set("worker.failure.detection.timeout", "60s")
        .set("handoff.bandwidth", "1MB")
        .start(2, 0.7);
    Service taker = cluster.newWorker().start();

    for (Service victim : List.of(cluster.worker(0), taker)) {
      double before = taker.metrics().sum(WarmCluster.MOVED);
      Waiting.await("pages move")
          .until(() -> taker.metrics().sum(WarmCluster.MOVED) > before + 200_000);
      assertThat(cluster.sum("ringcache_handoff_pending_bytes")).isPositive();
      victim.process().kill();
      victim.start();
    }

    warm.assertAllInPlace();
  }

  @Test
  void anOldVersionThatIsHandedOverIsNeverServed() {
    warm.start(2, 0.1);
    warm.objects.replaceAll(
        (path, old) -> warm.ufs.put(path.substring("/data/".length()), old.size()));

    cluster.start(1);
    warm.awaitHandoff();

    assertThat(cluster.sum(WarmCluster.MOVED)).isPositive();
    warm.objects.forEach((path, content) -> content.assertIs(cluster.worker(2).get(path).body()));
    assertThat(warm.ufs.bytesSent()).isEqualTo(warm.totalBytes());
  }

  @Test
  void aWorkerThatWasAwayForAFreeHandsNoneOfItBack() {
    warm.set("worker.failure.detection.timeout", "2s").start(2, 0.05);
    long keptBytes = warm.totalBytes();
    Map<String, Content> freed = warm.add("freed/", keptBytes);
    cluster.newCoordinator().start();
    cluster.worker(1).process().stop();
    Waiting.await("it leaves the ring")
        .until(() -> warm.json("info", "ring").get("workers").size() == 1);
    cluster.run("job", "free", "--path", "/data/freed", "--submit", "--wait").succeeded();

    cluster.worker(1).start();
    cluster.run("process", "drain-worker", "-n", warm.id(1)).succeeded();

    assertThat(cluster.worker(0).metrics().sum("ringcache_cache_used_bytes"))
        .isEqualTo((double) keptBytes);
    freed.forEach((path, content) -> content.assertIs(cluster.worker(0).get(path).body()));
    assertThat(warm.ufs.bytesSent()).isEqualTo(warm.totalBytes() - keptBytes);
  }

  @Test
  void aPageThatArrivesDamagedIsFetchedAgain() throws IOException {
    warm.start(1, 0.1);
    // The giver has checked these pages already, so only the taker can notice.
    try (Stream<Path> files = Files.walk(cluster.worker(0).cacheFolder())) {
      for (Path file : files.filter(path -> path.toString().endsWith(".data")).toList()) {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
          channel.write(ByteBuffer.wrap("damage".getBytes(UTF_8)), 0);
        }
      }
    }
    cluster.start(1);

    cluster.run("process", "drain-worker", "-n", warm.id(0)).succeeded();

    warm.objects.forEach((path, content) -> content.assertIs(cluster.worker(1).get(path).body()));
    assertThat(warm.ufs.bytesSent()).isPositive().isLessThan(warm.totalBytes() / 4);
  }
}
