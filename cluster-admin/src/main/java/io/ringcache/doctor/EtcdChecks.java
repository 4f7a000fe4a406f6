package io.ringcache.doctor;

import static java.util.stream.Collectors.joining;

import io.ringcache.config.Keys;
import io.ringcache.etcd.EndpointHealth;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** What is wrong with etcd. Pure. */
final class EtcdChecks {
  private EtcdChecks() {}

  static List<Finding> of(List<EndpointHealth> endpoints) {
    List<Finding> findings = new ArrayList<>();
    boolean anyServes = endpoints.stream().anyMatch(health -> health.failure().isEmpty());
    for (EndpointHealth health : endpoints) {
      health
          .failure()
          .ifPresent(
              why ->
                  findings.add(
                      new Finding(
                          "etcd-unreachable",
                          why,
                          anyServes
                              ? "The other endpoints serve, with less to spare."
                              : "Workers serve from their last ring. None can join, and nothing else could be checked.",
                          "etcdctl --endpoints=" + health.endpoint() + " endpoint health")));
    }
    String alarms = distinct(endpoints, EndpointHealth::alarms);
    if (!alarms.isEmpty()) {
      findings.add(
          new Finding(
              "etcd-alarm",
              "etcd has raised an alarm: " + alarms + ".",
              "It takes no writes, so no worker can join or restart, and no job can run.",
              "Make room with `etcdctl compact REVISION` and `etcdctl defrag`, or replace a corrupt member. Then: etcdctl alarm disarm"));
    }
    String open = distinct(endpoints, EndpointHealth::openAt);
    if (!open.isEmpty()) {
      findings.add(
          new Finding(
              "etcd-open",
              "etcd asks for no password or certificate at " + open + ".",
              "Whoever reaches it can read the addresses of workers and mounts, and delete records.",
              "Give every host %s and %s, as docs/bare-metal.md shows. Then: etcdctl auth enable"
                  .formatted(Keys.ETCD_USERNAME, Keys.ETCD_PASSWORD)));
    }
    return findings;
  }

  private static String distinct(
      List<EndpointHealth> endpoints, Function<EndpointHealth, List<String>> part) {
    return endpoints.stream().map(part).flatMap(List::stream).distinct().collect(joining(", "));
  }
}
