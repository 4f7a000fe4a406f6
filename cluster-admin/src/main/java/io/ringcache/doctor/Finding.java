package io.ringcache.doctor;

import static java.util.stream.Collectors.joining;

import io.ringcache.membership.Worker;
import java.util.List;

/**
 * One thing that is wrong.
 *
 * @param kind a fixed name, for scripts and docs/doctor.md
 * @param cure a command, or the step that leads to one
 */
public record Finding(String kind, String problem, String effect, String cure) {
  private static final int MAX_NAMED = 3;

  static final String RESTART_WORKER =
      "ringcache process stop worker; ringcache process start worker (under systemd: systemctl"
          + " restart ringcache@worker; on Kubernetes: kubectl delete pod NAME)";

  static String start(String service) {
    return "ringcache process start %s (under systemd: systemctl start ringcache@%s; on Kubernetes, kubectl describe pod NAME says why it is down)"
        .formatted(service, service);
  }

  static String name(Worker worker) {
    return worker.id() + " at " + worker.dataAddress();
  }

  /** Names the first few, so that a fault of a thousand workers is still one finding. */
  static String names(List<Worker> workers) {
    String first = workers.stream().limit(MAX_NAMED).map(Finding::name).collect(joining(", "));
    return (workers.size() == 1 ? "worker " : "workers ")
        + first
        + (workers.size() > MAX_NAMED ? " and " + (workers.size() - MAX_NAMED) + " more" : "");
  }
}
