package io.ringcache.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ringcache.harness.Checkout;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.jobs.JobApi;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A worker with a million objects is killed. On the JVM the time is only printed. */
@Timeout(value = 60, unit = TimeUnit.MINUTES)
class LargeRestartLongRun {
  private static final int OBJECTS = 1_000_000;
  private static final int OBJECT_BYTES = 1024;
  private static final Duration FAILURE_TIMEOUT = Duration.ofSeconds(15);

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void itIsSoonReadyAndHasEveryPage() {
    Cluster cluster =
        new Cluster(sandbox)
            .set("worker.page.store.sizes", "4GB")
            .set("worker.failure.detection.timeout", FAILURE_TIMEOUT.toMillis())
            .start(1);
    JobApi api = JobApi.of(cluster, cluster.newCoordinator().start());
    CountingS3 ufs = cluster.mountCountingS3("data");
    Map<String, Content> samples = new HashMap<>();
    for (int i = 1; i <= OBJECTS; i++) {
      String key = "all/%08d.jpg".formatted(i);
      Content content = ufs.put(key, OBJECT_BYTES);
      if (i % 1000 == 0) {
        samples.put("/data/" + key, content);
      }
    }
    api.succeeds(api.load("/data/all", Map.of()), Duration.ofMinutes(50));

    Service worker = cluster.worker(0);
    worker.process().kill();
    long began = System.nanoTime();
    worker.start();
    Duration toReady = Duration.ofNanos(System.nanoTime() - began);

    System.out.printf("Ready in %d ms with %,d objects.%n", toReady.toMillis(), OBJECTS);
    assertThat(cluster.sum("ringcache_cache_used_bytes")).isEqualTo((long) OBJECTS * OBJECT_BYTES);
    ufs.resetCounts();
    samples.forEach((path, content) -> content.assertIs(worker.get(path).body()));
    assertThat(ufs.bytesSent()).isZero();
    assumeTrue(Checkout.runsNative(), "the bound is that of the native binary");
    assertThat(toReady).isLessThan(FAILURE_TIMEOUT.dividedBy(10));
  }
}
