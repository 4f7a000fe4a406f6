package io.ringcache.readpath;

import static io.ringcache.readpath.Reads.KIB;
import static io.ringcache.readpath.Reads.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ringcache.harness.Checkout;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.Http;
import io.ringcache.harness.ProcessUse;
import io.ringcache.harness.Sandbox;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The memory bounds of a native worker. On the JVM it only prints the figures. */
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class MemoryLongRun {
  private static final int SLOW_CLIENTS = 64;

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void aWorkerStaysSmallWhileItStreamsFiveGigabytesToSlowClients() throws Exception {
    Cluster cluster = new Cluster(sandbox).start(2);
    Content content = cluster.mountCountingS3("data").put("large", 5L * 1024 * MIB);
    List<Long> pids = cluster.runningWorkers().stream().map(each -> each.process().pid()).toList();
    Thread.sleep(5000);
    long idleBytes = pids.stream().mapToLong(ProcessUse::residentBytes).max().orElseThrow();

    // All read through one worker, so it both fills its own stripes and forwards the other's.
    URI uri = cluster.worker(0).uri("/data/large");
    AtomicLong peakBytes = new AtomicLong();
    AtomicBoolean done = new AtomicBoolean();
    Reads.Client coldThenWarm =
        () -> {
          try {
            Reads.assertServes(uri, content);
            Reads.assertServes(uri, content);
          } finally {
            done.set(true);
          }
        };
    Reads.Client sampler =
        () -> {
          while (!done.get()) {
            pids.forEach(
                pid -> peakBytes.accumulateAndGet(ProcessUse.anonymousBytes(pid), Math::max));
            Thread.sleep(50);
          }
        };
    Reads.together(
        SLOW_CLIENTS + 2,
        client ->
            switch (client) {
              case SLOW_CLIENTS -> coldThenWarm;
              case SLOW_CLIENTS + 1 -> sampler;
              default -> () -> sip(uri, content, content.size() / SLOW_CLIENTS * client, done);
            });

    System.out.printf(
        "Idle: %d MiB resident. Streaming: at most %d MiB anonymous.%n",
        idleBytes / MIB, peakBytes.get() / MIB);
    assumeTrue(Checkout.runsNative(), "the bounds are those of the native binary");
    assertThat(idleBytes).isLessThan(100L * MIB);
    assertThat(peakBytes.get()).isLessThan(300L * MIB);
  }

  private static void sip(URI uri, Content content, long start, AtomicBoolean done)
      throws Exception {
    try (InputStream body = Http.open(uri, "Range", Http.range(start, content.size())).body()) {
      for (long at = start; !done.get() && at < content.size(); at += 32 * KIB) {
        content.assertRange(at, at + 32 * KIB, body);
        Thread.sleep(100);
      }
    }
  }
}
