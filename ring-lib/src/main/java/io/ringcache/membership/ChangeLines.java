package io.ringcache.membership;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** Words a change of the cluster for the log. Pure. */
final class ChangeLines {
  /** Every process logs every change, so a mass event must not cost a line for each worker. */
  private static final int MAX_WORKER_LINES = 10;

  private ChangeLines() {}

  static List<String> between(ClusterState before, ClusterState after) {
    List<String> lines = new ArrayList<>();
    Map<UUID, Worker> gone = new TreeMap<>();
    before.workers().forEach(worker -> gone.put(worker.id(), worker));
    for (Worker worker : after.workers()) {
      if (!worker.equals(gone.remove(worker.id()))) {
        lines.add(
            "Worker %s at %s is %s".formatted(worker.id(), worker.dataAddress(), worker.status()));
      }
    }
    gone.values()
        .forEach(
            worker ->
                lines.add(
                    "Worker %s at %s is no longer registered"
                        .formatted(worker.id(), worker.dataAddress())));
    if (lines.size() > MAX_WORKER_LINES) {
      String summary = lines.size() + " workers have changed; `ringcache info nodes` lists them";
      lines.clear();
      lines.add(summary);
    }
    List<String> settings =
        RingRules.differences(before.view().settings(), after.view().settings());
    if (!settings.isEmpty()) {
      lines.add("Ring settings: " + String.join(", ", settings));
    }
    if (before.view().fingerprint() != after.view().fingerprint()) {
      List<Worker> members = after.view().workers();
      long online = members.stream().filter(Worker::isOnline).count();
      lines.add("Workers in the ring: %d, of which %d online".formatted(members.size(), online));
    }
    return lines;
  }
}
