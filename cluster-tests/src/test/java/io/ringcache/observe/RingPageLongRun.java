package io.ringcache.observe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.config.Settings;
import io.ringcache.etcd.Entry;
import io.ringcache.etcd.Etcd;
import io.ringcache.etcd.Transaction;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Http;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.trust.ClusterSecret;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;

/** The coordinator's page, in a real browser. */
class RingPageLongRun {
  private static final int MIB = 1 << 20;
  private static final String MARKUP = "<img src=x onerror=alert(1)>";

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private final Browser browser = sandbox.own(new Browser(sandbox));
  private final Cluster cluster =
      new Cluster(sandbox).set("user.dynamic.consistent.hash.ring.enabled", false);

  @Test
  void itShowsTheRingAndAKilledWorkerTurnsOffline() throws IOException {
    cluster
        .set("worker.failure.detection.timeout", "3s")
        .set("worker.page.store.sizes", "512MB")
        .start(5);
    CountingS3 ufs = cluster.mountCountingS3("data");
    IntStream.range(0, 300).forEach(i -> ufs.put("train/" + i, 2 * MIB));
    ufs.put("models/base.bin", 150 * MIB);
    ufs.put(MARKUP, 10);
    Service coordinator = cluster.newCoordinator().start();
    load("/data/train");
    cluster.worker(0).get("/data/models/base.bin", "Range", Http.range(0, 80 * MIB));
    keepReading();

    browser.open(coordinator.webEndpoint());
    browser.awaitText("#verdict", "whole and balanced");
    browser.awaitText("#figures", "Hit ratio\\s+100.0%");
    browser.awaitText("#jobs", "/data/train\\s+LOAD\\s+SUCCEEDED");
    browser.find("#path").sendKeys("/data/models/base.bin", Keys.ENTER);
    browser.awaitText("#located", "150 MiB in 3 stripes");
    assertThat(browser.text("#stripes tbody tr")).contains("64 MiB of 64 MiB");
    browser.photograph("whole", 1200, "light");

    cluster.worker(4).process().kill();
    browser.awaitText("#workers tbody tr", "(?s)" + cluster.worker(4).id() + ".*OFFLINE");
    browser.awaitText("#verdict", "1 worker offline: (19|20)\\.\\d% of reads");
    browser.awaitText("#figures", "Fallbacks\\s+[1-9]");
    browser.find("#path").sendKeys(Keys.ENTER);
    browser.awaitText("#located", "150 MiB in 3 stripes");
    browser.photograph("offline", 1280, "light");
    browser.photograph("phone", 390, "dark");

    cluster.worker(4).start();
    load("/data/" + MARKUP);
    browser.awaitText("#jobs", Pattern.quote(MARKUP));
    browser.find("#path").clear();
    browser.find("#path").sendKeys("/data/" + MARKUP, Keys.ENTER);
    browser.awaitText("#located", Pattern.quote(MARKUP));
    assertThat(browser.evaluate("document.querySelectorAll('main img').length")).isEqualTo(0L);
    assertThat(browser.consoleMessages()).isEmpty();

    coordinator.process().kill();
    browser.awaitText("#trouble", "does not answer");
  }

  @Test
  void aWorkerThatADynamicRingHasDroppedIsStillMissed() throws IOException {
    cluster
        .set("user.dynamic.consistent.hash.ring.enabled", true)
        .set("worker.failure.detection.timeout", "3s")
        .start(2);
    browser.open(cluster.newCoordinator().start().webEndpoint());
    browser.awaitText("#verdict", "whole and balanced");

    cluster.worker(1).process().kill();
    browser.awaitText("#verdict", "1 worker left without a drain");

    cluster.run("process", "remove-worker", "-n", cluster.worker(1).id().toString()).succeeded();
    browser.awaitText("#verdict", "whole and balanced");
  }

  @Test
  void itAsksForTheTokenAndStaysReadableWithAThousandWorkers() throws IOException {
    cluster
        .set("s3.access.key", "key")
        .set("s3.secret.key", "secret")
        .set("cluster.secret", "a secret of this test's")
        .start(1);
    register(999);
    browser.open(cluster.newCoordinator().start().webEndpoint());

    browser.awaitText("#sign-in:not([hidden])", "asks for a token");
    browser.focused().sendKeys("wrong", Keys.ENTER);
    browser.awaitText("#trouble", "token is wrong");
    browser.focused().sendKeys(cluster.run("token", "--read-only").out().strip(), Keys.ENTER);
    browser.awaitText("#shown", "25 of 1,000 workers");
    browser.photograph("thousand", 1200, "dark");

    browser.find("#filter").sendKeys(Keys.TAB);
    browser.focused().sendKeys(Keys.TAB);
    browser.focused().sendKeys(Keys.ENTER);
    assertThat(browser.text("#workers th[aria-sort=ascending]")).isEqualTo("Worker");
    browser.find("#filter").sendKeys(cluster.worker(0).id().toString());
    browser.awaitText("#shown", "^1 of 1,000");
  }

  private void load(String path) {
    cluster.run("job", "load", "--path=" + path, "--submit", "--wait").succeeded();
  }

  private void keepReading() {
    ScheduledExecutorService reader = Executors.newSingleThreadScheduledExecutor();
    sandbox.own(reader::shutdownNow);
    Random random = new Random(1);
    var unused =
        reader.scheduleWithFixedDelay(
            () -> cluster.worker(random.nextInt(4)).get("/data/train/" + random.nextInt(300)),
            0,
            10,
            MILLISECONDS);
  }

  /** Copies of the real worker's record under other UUIDs. Most get a key, and so are ONLINE. */
  private void register(int count) throws IOException {
    Settings settings =
        Settings.load(Map.of("RINGCACHE_CONF_DIR", "" + cluster.worker(0).confFolder()), Map.of());
    ClusterSecret secret = ClusterSecret.load(settings);
    String real = cluster.worker(0).id().toString();
    try (Etcd etcd = new Etcd(settings, Etcd.Patience.ofCommand(settings))) {
      List<Entry> originals =
          etcd.list().entries().stream().filter(entry -> entry.key().endsWith(real)).toList();
      for (int batch = 0; batch < count; batch += 50) {
        Transaction copies = etcd.transaction();
        for (int i = batch; i < Math.min(count, batch + 50); i++) {
          String id = UUID.nameUUIDFromBytes(Integer.toString(i).getBytes(UTF_8)).toString();
          for (Entry entry : originals) {
            if (i % 100 != 0 || entry.lease() == 0) {
              String key = entry.key().replace(real, id);
              String json =
                  new String(entry.value(), UTF_8)
                      .lines()
                      .findFirst()
                      .orElseThrow()
                      .replace(real, id);
              copies.put(
                  key,
                  (json + "\n" + secret.sign(etcd.prefix() + key, json.getBytes(UTF_8)))
                      .getBytes(UTF_8),
                  0);
            }
          }
        }
        etcd.commit(copies);
      }
    }
  }
}
