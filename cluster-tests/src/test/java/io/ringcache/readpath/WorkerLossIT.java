package io.ringcache.readpath;

import static io.ringcache.readpath.Reads.FALLBACKS;
import static io.ringcache.readpath.Reads.KIB;
import static io.ringcache.readpath.Reads.MIB;
import static io.ringcache.readpath.Reads.assertServes;
import static io.ringcache.readpath.Reads.openWhole;
import static io.ringcache.readpath.Reads.together;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A missing worker costs speed, never an answer. */
class WorkerLossIT {
  private static final int CLIENTS = 8;

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  @EnabledOnOs(OS.LINUX)
  void anOwnerWithNoDescriptorLeftFailsNoReadThroughAnother() throws IOException {
    Cluster cluster = new Cluster(sandbox).start(2);
    Path folder = cluster.mountFolder("files");
    CountingS3 ufs = cluster.mountCountingS3("data");
    Map<String, Content> files = new HashMap<>();
    for (int i = 0; i < 20; i++) {
      files.put("/files/" + i, new Content(i, KIB));
      files.get("/files/" + i).writeTo(folder.resolve("" + i));
    }
    Map<String, Content> objects = Reads.putMany(ufs, "a", 8, KIB);
    // The workers are then connected to each other, and the owner not yet to the S3 server.
    for (int i = 0; i < 40; i++) {
      assertThat(cluster.worker(0).get("/files/absent" + i).status()).isEqualTo(404);
    }

    Runnable allowAgain = cluster.worker(1).process().forbidNewDescriptors();
    assertServes(cluster.worker(0), files);
    assertServes(cluster.worker(0), objects);
    assertThat(cluster.worker(0).metrics().sum(FALLBACKS)).isPositive();

    allowAgain.run();
    assertServes(cluster.worker(1), objects);
  }

  @ParameterizedTest(name = "SIG{0}")
  @ValueSource(strings = {"KILL", "STOP"})
  void losingAWorkerUnderLoadFailsNoReadThroughTheOthers(String signal) throws Exception {
    Cluster cluster =
        new Cluster(sandbox)
            .set("ring.stripe.size", "16MB")
            .set("worker.failure.detection.timeout", "2m")
            .start(3);
    CountingS3 ufs = cluster.mountCountingS3("data");
    Service victim = cluster.worker(2);
    Map<String, Content> objects = Reads.putMany(ufs, "small", 60, 20 * KIB);
    objects.putAll(Reads.putMany(ufs, "large", 12, 17 * MIB));
    assertServes(cluster.worker(0), objects);
    List<String> paths = List.copyOf(objects.keySet());

    AtomicInteger reads = new AtomicInteger();
    AtomicBoolean done = new AtomicBoolean();
    Reads.Client disaster =
        () -> {
          // Each large object is left half read, so some are in flight from the victim for sure.
          List<String> large = paths.subList(60, 72);
          InputStream[] bodies = new InputStream[large.size()];
          for (int i = 0; i < bodies.length; i++) {
            Content content = objects.get(large.get(i));
            bodies[i] = openWhole(cluster.worker(i % 2).uri(large.get(i)), content);
            content.assertRange(0, MIB, bodies[i]);
          }
          Waiting.await("load").until(() -> done.get() || reads.get() > 50);
          victim.process().signal(signal);
          int readsBefore = reads.get();
          for (int i = 0; i < bodies.length; i++) {
            try (InputStream body = bodies[i]) {
              Content content = objects.get(large.get(i));
              content.assertRange(MIB, content.size(), body);
            }
          }
          Waiting.await("more load").until(() -> done.get() || reads.get() > readsBefore + 150);
        };
    together(
        CLIENTS + 1,
        client ->
            () -> {
              try {
                Random random = new Random(client);
                while (client < CLIENTS && !done.get()) {
                  String path = paths.get(random.nextInt(paths.size()));
                  assertServes(cluster.worker(client % 2).uri(path), objects.get(path));
                  reads.incrementAndGet();
                }
                if (client == CLIENTS) {
                  disaster.run();
                }
              } finally {
                done.set(true);
              }
            });
    for (Service survivor : List.of(cluster.worker(0), cluster.worker(1))) {
      assertThat(survivor.metrics().sum(FALLBACKS, "reason", "owner_unreachable")).isPositive();
      assertThat(survivor.metrics().sum("ringcache_ufs_fallback_bytes_total")).isPositive();
    }

    if (signal.equals("STOP")) {
      victim.process().signal("CONT");
    } else {
      victim.start();
    }
    Waiting.await("the worker's pages are hits again")
        .untilAsserted(
            () -> {
              ufs.resetCounts();
              assertServes(cluster.worker(0), objects);
              assertThat(ufs.bytesSent()).isZero();
            });
  }
}
