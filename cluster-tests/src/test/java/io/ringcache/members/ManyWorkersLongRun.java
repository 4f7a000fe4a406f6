package io.ringcache.members;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ringcache.config.Settings;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Http;
import io.ringcache.harness.Metrics;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.membership.SimulatedWorkers;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A thousand workers, or {@code -Dworkers}, of which a tenth leave together. etcd, one worker and
 * the coordinator are real processes; the rest are {@link SimulatedWorkers}.
 */
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class ManyWorkersLongRun {
  private static final int WORKERS = Integer.getInteger("workers", 1000);
  private static final int TENTH = WORKERS / 10;

  /**
   * How many simulated workers go on watching while the tenth leave. Sending 900 writes to 900
   * watchers needs two idle cores; on a busy machine, use {@code -Dwatchers=100}.
   */
  private static final int WATCHERS = Integer.getInteger("watchers", WORKERS);

  /** Twice the default, since one machine does the work of all. */
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  /** Ten renewals of each lease, and a refresh check, which comes every 45 seconds. */
  private static final Duration WINDOW = Duration.ofSeconds(50);

  /** Tenfold, and a tenth more for the calls that fall at a window's edges. */
  private static final double MAX_GROWTH = 11;

  /** Leases end over five seconds, and a ring of a thousand changes at most twice a second. */
  private static final int MAX_REBUILDS = 15;

  private static final String REQUESTS = "grpc_server_msg_received_total";
  private static final String BYTES_IN = "etcd_network_client_grpc_received_bytes_total";
  private static final String BYTES_OUT = "etcd_network_client_grpc_sent_bytes_total";
  private static final String WRITES = "etcd_mvcc_put_total";
  private static final String CPU = "process_cpu_seconds_total";
  private static final Pattern RING_SIZE = Pattern.compile("Workers in the ring: (\\d+)");

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Cluster cluster;
  private Service worker;
  private Service coordinator;
  private SimulatedWorkers simulated;

  @BeforeEach
  void start() throws IOException {
    cluster = new Cluster(sandbox);
    Map<String, String> properties = new HashMap<>();
    Map.of(
            "etcd.endpoints",
            cluster.etcd().endpoint().toString(),
            "cluster.secret",
            "the secret of many workers",
            "worker.failure.detection.timeout",
            TIMEOUT.toSeconds() + "s")
        .forEach(
            (key, value) -> {
              cluster.set(key, value);
              properties.put("ringcache." + key, value);
            });
    worker = cluster.start(1).worker(0);
    coordinator = cluster.newCoordinator().start();
    simulated =
        sandbox.own(new SimulatedWorkers(Settings.of(properties), sandbox.refusingEndpoint()));
  }

  @Test
  void theyRestAtALinearCostAndSettleAfterATenthLeave() throws InterruptedException {
    Traffic few = atRest(TENTH);
    Traffic many = atRest(WORKERS);
    for (String counter : List.of(REQUESTS, BYTES_IN, BYTES_OUT)) {
      assertThat(many.perSecond(counter) / few.perSecond(counter))
          .as("the growth of %s", counter)
          .isLessThan(MAX_GROWTH);
    }
    aTenthLeave();
  }

  private Traffic atRest(int workers) throws InterruptedException {
    long began = System.nanoTime();
    simulated.growTo(workers);
    timeUntil(workers + " have joined", began, () -> hasSettledAt(workers));

    Scrape before = scrape();
    Thread.sleep(WINDOW);
    Traffic rest = new Traffic(before, scrape());
    double checks = rest.count(REQUESTS, "grpc_method", "Range");
    System.out.printf(
        "%d at rest, each second: %.1f requests, %.0f bytes in, %.0f bytes out, %.3f s of etcd's"
            + " CPU. %.0f reads in all.%n",
        workers,
        rest.perSecond(REQUESTS),
        rest.perSecond(BYTES_IN),
        rest.perSecond(BYTES_OUT),
        rest.perSecond(CPU),
        checks);
    assertThat(before.metrics().sum("etcd_debugging_mvcc_watcher_total"))
        .isGreaterThanOrEqualTo(workers);
    assertThat(checks).as("refresh checks").isGreaterThanOrEqualTo(workers);
    assertThat(rest.count(WRITES)).as("writes at rest").isZero();
    return rest;
  }

  private void aTenthLeave() {
    int staying = WORKERS - TENTH;
    simulated.keepWatching(WATCHERS);
    Map<Service, Integer> logged =
        Map.of(worker, ringSizes(worker).size(), coordinator, ringSizes(coordinator).size());
    Scrape before = scrape();
    long began = before.nanos();

    simulated.end(TENTH / 2, TENTH - TENTH / 2);
    Duration toRing =
        timeUntil(
            "Out of the real rings",
            began,
            () -> logged.keySet().stream().allMatch(s -> ringSizes(s).getLast() == staying));
    Duration toPurge = timeUntil("Purged", began, () -> simulated.registeredWorkers() == staying);
    Duration toRest = timeUntil("Settled", began, () -> hasSettledAt(staying));

    Traffic change = new Traffic(before, scrape());
    System.out.printf(
        "Settling cost etcd %.0f requests, %.0f writes, %.1f MB in, %.1f MB out, %.1f s of CPU.%n",
        change.count(REQUESTS),
        change.count(WRITES),
        change.count(BYTES_IN) / 1e6,
        change.count(BYTES_OUT) / 1e6,
        change.count(CPU));
    Map<Service, List<Integer>> rebuilt = new HashMap<>();
    logged.forEach(
        (service, lines) -> {
          List<Integer> sizes =
              ringSizes(service).stream().skip(lines).filter(n -> n != WORKERS).distinct().toList();
          rebuilt.put(service, sizes);
          System.out.printf(
              "%s built %d rings, of %s. Its lease had %.0f interruptions.%n",
              service,
              sizes.size(),
              sizes,
              service.metrics().sum("ringcache_lease_interruptions_total"));
        });

    assertThat(rebuilt.values())
        .allSatisfy(sizes -> assertThat(sizes).hasSizeBetween(1, MAX_REBUILDS));
    assertThat(simulated.leaseInterruptions()).isZero();
    assertThat(coordinator.metrics().sum("ringcache_workers_lost_total")).isEqualTo(TENTH);
    assertThat(toRing).isLessThan(TIMEOUT.multipliedBy(2));
    assertThat(toPurge).isLessThan(TIMEOUT.multipliedBy(3));
    assertThat(toRest).isLessThan(TIMEOUT.multipliedBy(4));
    // It depends on every token, so it tells rings apart.
    double imbalance = simulated.view().ring().imbalance();
    for (Service service : logged.keySet()) {
      assertThat(service.metrics().sum("ringcache_ring_imbalance_ratio"))
          .isCloseTo(imbalance, within(1e-9));
    }
  }

  private boolean hasSettledAt(int workers) {
    return simulated.hasSettledAt(workers)
        && simulated.allAgree()
        && worker.metrics().sum("ringcache_handoff_pending") == 0
        && countsJust(worker, workers)
        && countsJust(coordinator, workers);
  }

  private static boolean countsJust(Service service, int workers) {
    Metrics metrics = service.metrics();
    return metrics.sum("ringcache_workers") == workers
        && metrics.sum("ringcache_workers", "status", "ONLINE") == workers
        && metrics.sum("ringcache_lease_state", "state", "held") == 1;
  }

  /** A service logs the size of its ring at each change. */
  private static List<Integer> ringSizes(Service service) {
    return RING_SIZE
        .matcher(service.process().log())
        .results()
        .map(line -> Integer.parseInt(line.group(1)))
        .toList();
  }

  private Duration timeUntil(String what, long beganNanos, Callable<Boolean> condition) {
    simulated.await(what, condition);
    Duration taken = Duration.ofNanos(System.nanoTime() - beganNanos);
    System.out.printf("%s after %.1f s.%n", what, taken.toMillis() / 1e3);
    return taken;
  }

  private Scrape scrape() {
    String text = Http.get(cluster.etcd().endpoint().resolve("/metrics")).text();
    return new Scrape(new Metrics(text), System.nanoTime());
  }

  private record Scrape(Metrics metrics, long nanos) {}

  /** What etcd counted between two scrapes. */
  private record Traffic(Scrape from, Scrape to) {
    double count(String counter, String... labels) {
      return to.metrics().sum(counter, labels) - from.metrics().sum(counter, labels);
    }

    double perSecond(String counter) {
      return count(counter) * 1e9 / (to.nanos() - from.nanos());
    }
  }
}
