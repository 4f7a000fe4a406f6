package io.ringcache.membership;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * A cluster's records, for a diagnosis.
 *
 * @param lost the workers that left without a drain or a removal, and when each was last seen
 * @param disagreements for each worker whose ring properties differ, the values that are in force
 */
public record Survey(
    ClusterState state,
    Map<UUID, Sighting> lost,
    Map<UUID, List<String>> disagreements,
    boolean hasLeader) {
  /** A worker as it last was. */
  public record Sighting(Worker worker, Instant time) {}

  /** The workers that left without a drain or a removal, and have no share any more. */
  public List<Worker> lostFromRing() {
    Map<UUID, Worker> gone = new TreeMap<>();
    lost.forEach((id, sighting) -> gone.put(id, sighting.worker()));
    state.workers().stream()
        .filter(worker -> !worker.isRunning())
        .forEach(worker -> gone.put(worker.id(), worker));
    state.view().workers().forEach(member -> gone.remove(member.id()));
    return List.copyOf(gone.values());
  }

  static Survey of(ClusterState state, Records records) {
    Map<UUID, Sighting> lost = new TreeMap<>();
    for (Content.Lost note : records.under(Content.LOST, Content.Lost.class).values()) {
      if (!records.isOnline(note.worker().id())) {
        lost.put(note.worker().id(), new Sighting(note.worker(), note.lastSeen()));
      }
    }
    Map<UUID, List<String>> disagreements = new TreeMap<>();
    for (Content.Registration record : records.registrations()) {
      disagreements.put(
          record.worker().id(),
          RingRules.differences(record.configured(), state.view().settings()));
    }
    disagreements.values().removeIf(List::isEmpty);
    return new Survey(state, lost, disagreements, records.revision(Content.LEADER) != 0);
  }
}
