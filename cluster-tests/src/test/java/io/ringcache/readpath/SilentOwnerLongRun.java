package io.ringcache.readpath;

import static io.ringcache.readpath.Reads.KIB;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.Etcd;
import io.ringcache.harness.Network;
import io.ringcache.harness.Sandbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a silent owner costs readers while it still holds its lease. It needs a quiet machine. */
class SilentOwnerLongRun {
  private static final Duration SILENT_FOR = Duration.ofSeconds(20);

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void frozen() throws Exception {
    Cluster cluster = new Cluster(sandbox);
    assertOneReadWaitsBriefly(cluster, () -> cluster.worker(2).process().signal("STOP"));
  }

  @Test
  void cutOff() throws Exception {
    Network network = new Network(sandbox);
    Etcd etcd = new Etcd(sandbox, network.add("etcd")).start();
    Cluster cluster = new Cluster(sandbox, etcd, "default").across(network);
    assertOneReadWaitsBriefly(
        cluster, () -> cluster.worker(2).host().cutFrom(List.of(cluster.worker(0).host())));
  }

  private static void assertOneReadWaitsBriefly(Cluster cluster, Runnable silence)
      throws Exception {
    cluster.set("worker.failure.detection.timeout", "2m").start(3);
    Map<String, Content> objects =
        Reads.putMany(cluster.mountCountingS3("data"), "object", 60, 20 * KIB);
    Reads.assertServes(cluster.worker(0), objects);

    silence.run();
    List<Duration> times = new ArrayList<>();
    for (long end = System.nanoTime() + SILENT_FOR.toNanos(); System.nanoTime() - end < 0; ) {
      for (String path : objects.keySet()) {
        long began = System.nanoTime();
        Reads.assertServes(cluster.worker(0).uri(path), objects.get(path));
        times.add(Duration.ofNanos(System.nanoTime() - began));
      }
    }

    times.sort(Comparator.reverseOrder());
    System.out.printf(
        "Of %,d reads, the slowest took %d ms and the next %d ms.%n",
        times.size(), times.get(0).toMillis(), times.get(1).toMillis());
    assertThat(cluster.worker(0).metrics().sum(Reads.FALLBACKS)).isGreaterThan(1);
    assertThat(times.get(0)).isLessThanOrEqualTo(Duration.ofSeconds(2));
    assertThat(times.get(1)).isLessThan(Duration.ofMillis(250));
  }
}
