package io.ringcache.readpath;

import static io.ringcache.readpath.Reads.FALLBACKS;
import static io.ringcache.readpath.Reads.KIB;
import static io.ringcache.readpath.Reads.MIB;
import static io.ringcache.readpath.Reads.USED_BYTES;
import static io.ringcache.readpath.Reads.assertServes;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One worker and its cache folder: restarts, damage, eviction and a broken disk. */
class DiskIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Service worker;
  private CountingS3 ufs;
  private Path segments;

  private void start(String capacity) {
    Cluster cluster = new Cluster(sandbox).set("worker.page.store.sizes", capacity).start(1);
    worker = cluster.worker(0);
    ufs = cluster.mountCountingS3("data");
    segments = worker.cacheFolder().resolve("ringcache/segments");
  }

  @Test
  void aRestartIsWarmAndADamagedPageIsFetchedAgain() throws Exception {
    start("1GB");
    Map<String, Content> objects = Reads.putMany(ufs, "large", 3, 5 * MIB);
    objects.putAll(Reads.putMany(ufs, "small", 200, 3 * KIB));
    assertServes(worker, objects);
    Waiting.await("all is stored")
        .until(() -> worker.metrics().sum(USED_BYTES) == Reads.totalBytes(objects));

    worker.process().kill();
    assertThat(costOf(worker.start(), objects)).isZero();
    // Long enough for the worker to have to ask the kernel whether the pages are in memory.
    Thread.sleep(10_500);
    assertThat(costOf(worker, objects)).isZero();
    worker.process().stop();
    assertThat(costOf(worker.start(), objects)).isZero();

    worker.process().stop();
    try (RandomAccessFile data =
        new RandomAccessFile(segments.resolve("0000000000000000.data").toFile(), "rw")) {
      data.seek(MIB / 2);
      data.write(new byte[16]);
    }
    assertThat(costOf(worker.start(), objects)).isEqualTo(MIB);
    assertThat(costOf(worker, objects)).isZero();
  }

  @Test
  void aFullCacheKeepsWhatIsInUseAndStaysWithinItsSize() throws IOException {
    start("48MB");
    Map<String, Content> inUse = Reads.putMany(ufs, "in-use", 40, 100 * KIB);
    assertServes(worker, inUse);
    assertServes(worker, inUse);
    for (int round = 0; round < 16; round++) {
      assertThat(costOf(worker, inUse)).as("round %d", round).isZero();
      Map<String, Content> scan = Reads.putMany(ufs, "scan" + round + "-", 4, 3 * MIB);
      assertThat(costOf(worker, scan)).isEqualTo(Reads.totalBytes(scan));
      assertThat(Stream.of(segments.toFile().listFiles()).mapToLong(File::length).sum())
          .isLessThanOrEqualTo(48L * MIB);
    }
    assertThat(worker.metrics().sum("ringcache_cache_capacity_bytes")).isEqualTo(48.0 * MIB);
    assertThat(worker.metrics().sum(USED_BYTES)).isBetween(30.0 * MIB, 48.0 * MIB);
    assertServes(worker, Reads.putMany(ufs, "larger-than-the-cache", 1, 150 * MIB));

    Path maps = Path.of("/proc/" + worker.process().pid() + "/maps");
    if (Files.exists(maps)) {
      Waiting.await("evicted segments are unmapped")
          .untilAsserted(
              () ->
                  assertThat(Files.readAllLines(maps))
                      .noneMatch(l -> l.endsWith(".data (deleted)")));
    }
  }

  @Test
  void aBrokenDiskTurnsFillsIntoPassThroughReads() throws IOException {
    start("1GB");
    Files.delete(segments);
    Files.createFile(segments);
    Map<String, Content> objects = Reads.putMany(ufs, "a", 2, 20 * MIB);
    assertServes(worker, objects);
    assertServes(worker, objects);
    assertThat(worker.metrics().sum(FALLBACKS, "reason", "disk_error")).isPositive();
    assertThat(worker.isUp("ready")).isTrue();

    Files.delete(segments);
    Waiting.await("pages are cached again").until(() -> costOf(worker, objects) == 0);
  }

  private long costOf(Service through, Map<String, Content> objects) throws IOException {
    ufs.resetCounts();
    assertServes(through, objects);
    return ufs.bytesSent();
  }
}
