package io.ringcache.members;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.hasItem;

import io.restassured.path.json.JsonPath;
import io.ringcache.harness.Child;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.time.Duration;
import java.util.List;

/** What the tests of the membership ask of a cluster. */
final class Members {
  static final String TIMEOUT = "worker.failure.detection.timeout";
  static final String DYNAMIC = "user.dynamic.consistent.hash.ring.enabled";
  static final String TOKENS =
      "user.worker.selection.policy.consistent.hash.virtual.node.count.per.worker";
  static final String PROVIDER = "user.worker.selection.policy.consistent.hash.provider.impl";

  /** Far longer than any test, to show that nothing waited for a lease to end. */
  static final String NEVER = "30min";

  private Members() {}

  /** The rows of {@code info nodes}, with single spaces. */
  static List<String> nodes(Cluster cluster) {
    List<String> lines =
        cluster.run("info", "nodes").succeeded().out().lines().map(Members::squeeze).toList();
    assertThat(lines.getFirst()).isEqualTo("WorkerID Host Status");
    return lines.subList(1, lines.size());
  }

  static JsonPath ring(Cluster cluster) {
    return JsonPath.from(cluster.run("info", "ring", "--format", "JSON").succeeded().out());
  }

  static int count(Service service, String status) {
    return (int) service.metrics().sum("ringcache_workers", "status", status);
  }

  static void awaitCounts(Service service, int online, int offline) {
    Waiting.await(service + " counts " + online + " online and " + offline + " offline")
        .pollInterval(Duration.ofMillis(20))
        .until(() -> count(service, "ONLINE") == online && count(service, "OFFLINE") == offline);
  }

  /** Waits for a state of the lease, and checks that the probes and the metric show it. */
  static void awaitLease(Service service, String state, boolean ready) {
    Waiting.await(service + " is " + state)
        .ignoreExceptions()
        .until(
            () ->
                service.isUp("started")
                    && service.metrics().sum("ringcache_lease_state", "state", state) == 1);
    for (String probe : List.of("live", "ready", "started")) {
      service
          .probe(probe)
          .then()
          .statusCode(ready || !probe.equals("ready") ? 200 : 503)
          .body("checks.data.lease", hasItem(state));
    }
  }

  /** Starts a service that must refuse to run, and returns the one line that says why. */
  static String refusal(Service service) {
    Child.Exit exit = service.launch().process().awaitExit();
    assertThat(exit.status()).isOne();
    assertThat(exit.err()).hasLineCount(1);
    return exit.err();
  }

  private static String squeeze(String line) {
    return line.strip().replaceAll(" +", " ");
  }
}
