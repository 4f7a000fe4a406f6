package io.ringcache.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.restassured.path.json.JsonPath;
import io.ringcache.harness.Checkout;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.ProcessUse;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A load of a million files against one of a tenth as many, in one flat prefix each. {@code
 * RINGCACHE_TEST_FILES} gives another number. On the JVM it only prints the figures.
 */
@Timeout(value = 60, unit = TimeUnit.MINUTES)
class ManyFilesLongRun {
  private static final int FILES =
      Integer.parseInt(System.getenv().getOrDefault("RINGCACHE_TEST_FILES", "1000000"));
  private static final int FILE_BYTES = 1024;

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void timeGrowsWithTheFilesAndTheCoordinatorsMemoryDoesNot() {
    Cluster cluster = new Cluster(sandbox).start(2);
    Service coordinator = cluster.newCoordinator().start();
    CountingS3 ufs = cluster.mountCountingS3("data");
    JobApi api = JobApi.of(cluster, coordinator);
    long pid = coordinator.process().pid();
    AtomicLong peakBytes = new AtomicLong();
    double few;
    double many;
    try (var sampler = Executors.newSingleThreadScheduledExecutor()) {
      var unused =
          sampler.scheduleAtFixedRate(
              () -> peakBytes.accumulateAndGet(ProcessUse.residentBytes(pid), Math::max),
              0,
              100,
              TimeUnit.MILLISECONDS);
      // The UFS runs on a JVM, whose warming up would flatter the ratio.
      loadSeconds(api, ufs, "warm-up", FILES / 50);
      few = loadSeconds(api, ufs, "few", FILES / 10);
      many = loadSeconds(api, ufs, "many", FILES);
    }

    System.out.printf(
        "%d files: %.1f s. %d files: %.1f s, or %.1f times as long. Coordinator: at most %d MiB resident.%n",
        FILES / 10, few, FILES, many, many / few, peakBytes.get() >> 20);
    assumeTrue(Checkout.runsNative(), "the bounds are those of the native binaries");
    assertThat(peakBytes.get()).isLessThan(200L << 20);
    assertThat(many / few).isLessThanOrEqualTo(12);
  }

  private static double loadSeconds(JobApi api, CountingS3 ufs, String folder, int files) {
    for (int i = 0; i < files; i++) {
      ufs.put("%s/%08d.jpg".formatted(folder, i), FILE_BYTES);
    }
    ufs.resetCounts();
    JsonPath job = api.succeeds(api.load("/data/" + folder, Map.of()), Duration.ofMinutes(50));
    assertThat(job.getLong("filesProcessed")).isEqualTo(files);
    assertThat(ufs.bytesSent()).isEqualTo((long) files * FILE_BYTES);
    return JobApi.secondsOf(job);
  }
}
