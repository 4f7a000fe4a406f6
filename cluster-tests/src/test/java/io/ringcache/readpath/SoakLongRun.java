package io.ringcache.readpath;

import static io.ringcache.readpath.Reads.KIB;
import static io.ringcache.readpath.Reads.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.ProcessUse;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Constant eviction under quick and slow readers. {@code -Dminutes} gives another length. */
@Timeout(value = 12, unit = TimeUnit.HOURS)
class SoakLongRun {
  private static final Duration LENGTH = Duration.ofMinutes(Long.getLong("minutes", 30));
  private static final long CACHE_BYTES = 128 * MIB;
  private static final int QUICK_READERS = 2;
  private static final int SLOW_READERS = 4;

  private record Use(long anonymousBytes, long descriptors, long diskBytes) {}

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private final AtomicBoolean over = new AtomicBoolean();
  private final List<Use> samples = new ArrayList<>();

  @Test
  void memoryAndDescriptorsStayFlatAndTheDiskWithinItsSize() throws Exception {
    Cluster cluster = new Cluster(sandbox).set("worker.page.store.sizes", CACHE_BYTES).start(2);
    CountingS3 ufs = cluster.mountCountingS3("data");
    Map<String, Content> large = Reads.putMany(ufs, "large", 20, 24 * MIB);
    Map<String, Content> others = Reads.putMany(ufs, "small", 5000, 30 * KIB);
    others.putAll(Reads.putMany(ufs, "medium", 500, 1500 * KIB));
    Service worker = cluster.worker(0);

    Reads.together(
        1 + QUICK_READERS + SLOW_READERS,
        client ->
            () -> {
              try {
                if (client == 0) {
                  sample(worker, ufs);
                } else {
                  read(worker, client <= QUICK_READERS ? others : large, new Random(client));
                }
              } finally {
                over.set(true);
              }
            });

    // The first third is left for pools and the heap to reach their sizes.
    int third = samples.size() / 3;
    List<Use> middle = samples.subList(third, 2 * third);
    List<Use> last = samples.subList(2 * third, samples.size());
    long filledBytes = (long) worker.metrics().sum(Reads.UFS_BYTES);
    System.out.printf(
        "Filled %d times over. Peaks in the middle and the last third: %d and %d MiB anonymous,"
            + " %d and %d descriptors. Disk: at most %d of %d MiB.%n",
        filledBytes / CACHE_BYTES,
        peak(middle, Use::anonymousBytes) / MIB,
        peak(last, Use::anonymousBytes) / MIB,
        peak(middle, Use::descriptors),
        peak(last, Use::descriptors),
        peak(samples, Use::diskBytes) / MIB,
        CACHE_BYTES / MIB);
    assertThat(filledBytes).isGreaterThan(CACHE_BYTES * LENGTH.toMinutes());
    assertThat(peak(samples, Use::diskBytes)).isBetween(CACHE_BYTES / 2, CACHE_BYTES);
    assertThat(peak(last, Use::anonymousBytes))
        .isLessThan(peak(middle, Use::anonymousBytes) * 11 / 10);
    assertThat(peak(last, Use::descriptors)).isLessThan(peak(middle, Use::descriptors) * 11 / 10);
  }

  private void sample(Service worker, CountingS3 ufs) throws Exception {
    long pid = worker.process().pid();
    Path segments = worker.cacheFolder().resolve("ringcache/segments").toRealPath();
    for (long end = System.nanoTime() + LENGTH.toNanos();
        System.nanoTime() - end < 0 && !over.get(); ) {
      // Stopped, so that no segment is counted together with the one that replaces it.
      worker.process().signal("STOP");
      samples.add(
          new Use(
              ProcessUse.anonymousBytes(pid),
              ProcessUse.descriptors(pid).size(),
              ProcessUse.fileBytes(pid, segments)));
      worker.process().signal("CONT");
      ufs.resetCounts();
      Thread.sleep(1000);
    }
  }

  /** Pauses within each object, so that a large one outlasts its pages' stay in the cache. */
  private void read(Service worker, Map<String, Content> objects, Random random) throws Exception {
    List<String> paths = List.copyOf(objects.keySet());
    while (!over.get()) {
      String path = paths.get(random.nextInt(paths.size()));
      Content content = objects.get(path);
      try (InputStream body = Reads.openWhole(worker.uri(path), content)) {
        int step = content.size() > 16 * MIB ? 8 * KIB : MIB;
        for (long at = 0; at < content.size() && !over.get(); at += step) {
          content.assertRange(at, Math.min(at + step, content.size()), body);
          Thread.sleep(20);
        }
      }
    }
  }

  private static long peak(List<Use> uses, ToLongFunction<Use> figure) {
    return uses.stream().mapToLong(figure).max().orElseThrow();
  }
}
