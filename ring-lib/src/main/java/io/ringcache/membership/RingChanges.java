package io.ringcache.membership;

import io.ringcache.config.ConfigException;
import io.ringcache.membership.Content.Registration;
import io.ringcache.membership.Content.Shared;
import io.ringcache.ring.RingSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * The changes that an operator makes to a running ring. Each method blocks. A change that is
 * refused is a {@link ConfigException}, and has changed nothing.
 */
public final class RingChanges {
  /** At 14 bytes a token, and with a few rings in memory during a handoff. */
  private static final long MAX_TOKENS = 10_000_000;

  private final ClusterStore store;

  public RingChanges(ClusterStore store) {
    this.store = store;
  }

  /** The ring as it would be. Nothing is changed. */
  public ClusterView preview(RingEdit edit, List<Worker> added, Set<UUID> removed) {
    Records now = store.records();
    removed.forEach(id -> requireRegistered(now, id));
    for (Worker worker : added) {
      if (now.registration(worker.id()).isPresent()) {
        throw new ConfigException("Worker " + worker.id() + " is registered already.");
      }
    }
    RingSettings settings = edited(now, edit);
    List<Worker> members = new ArrayList<>(RingRules.members(now, settings, List.of()));
    members.removeIf(worker -> removed.contains(worker.id()));
    members.addAll(added);
    requireFewTokens(settings, members);
    return ClusterView.of(settings, members);
  }

  /** False if the settings were these already. */
  public boolean set(RingEdit edit) {
    return settingsChange(store.update(now -> settingsChange(now, edit)), edit).isPresent();
  }

  static Optional<Change> settingsChange(Records now, RingEdit edit) {
    RingSettings settings = edited(now, edit);
    requireFewTokens(settings, now.workers());
    return now.settings()
        .filter(old -> !old.inForce().equals(settings))
        .map(old -> new Shared(settings, old.agreed()))
        .map(next -> new Change(now).put(Content.SETTINGS, next).nextEdition());
  }

  private static RingSettings edited(Records now, RingEdit edit) {
    Shared old =
        now.settings()
            .orElseThrow(
                () -> new ConfigException("The cluster has no ring yet. Start a worker first."));
    return edit.applyTo(old.inForce(), now.workers());
  }

  private static void requireFewTokens(RingSettings settings, List<Worker> workers) {
    long tokens = workers.stream().mapToLong(w -> settings.tokensFor(w.capacityBytes())).sum();
    if (tokens > MAX_TOKENS) {
      throw new ConfigException(
          "The ring would have %d virtual nodes, and may have %d. Give each worker fewer."
              .formatted(tokens, MAX_TOKENS));
    }
  }

  /** Takes running workers out of the ring, all at once. They then hand their caches over. */
  public void startDrain(Set<UUID> ids, boolean force) {
    store.update(now -> drainStart(now, ids, force));
  }

  static Optional<Change> drainStart(Records now, Set<UUID> ids, boolean force) {
    ids.forEach(id -> requireRunning(now, id));
    Optional<String> staying =
        now.workers().stream()
            .filter(worker -> worker.isOnline() && !ids.contains(worker.id()))
            .map(worker -> Content.WORKERS + worker.id())
            .findFirst();
    if (staying.isEmpty() && !force) {
      throw new ConfigException(
          "No ONLINE worker would be left to take the cache, so every read would go to the UFS."
              + " Start another worker first, or add --force.");
    }
    Optional<Change> change = drainChange(now, ids, Drain.UNDER_WAY);
    // Two drains at once must not each count on the other's worker.
    staying.ifPresent(
        key -> change.ifPresent(c -> c.expectedRevisions.put(key, now.revision(key))));
    return change;
  }

  /** Puts draining and drained workers back into the ring. */
  public void cancelDrain(Set<UUID> ids) {
    store.update(now -> drainChange(now, ids, Drain.NONE));
  }

  static Optional<Change> drainChange(Records now, Set<UUID> ids, Drain wanted) {
    if (ids.size() > Change.MAX_WRITES) {
      throw new ConfigException(
          "One drain takes at most " + Change.MAX_WRITES + " workers. Drain them in groups.");
    }
    Change change = new Change(now);
    for (UUID id : ids) {
      Registration record = requireRegistered(now, id);
      if ((record.drain() == Drain.NONE) != (wanted == Drain.NONE)) {
        change.put(Content.WORKERS + id, record.with(wanted, record.holdings()));
      }
    }
    return Optional.of(change).filter(c -> !c.writes.isEmpty());
  }

  private static Registration requireRegistered(Records now, UUID id) {
    now.requireKnownFormat(Content.WORKERS + id);
    return now.registration(id)
        .orElseThrow(
            () ->
                new ConfigException(
                    "Worker %s is not registered. `ringcache info nodes` lists those that are."
                        .formatted(id)));
  }

  private static void requireRunning(Records now, UUID id) {
    if (!now.withStatus(requireRegistered(now, id)).isRunning()) {
      throw new ConfigException(
          ("Worker %s is OFFLINE, so it cannot hand over its cache. Start it, or give its cache"
                  + " up: ringcache process remove-worker -n %s")
              .formatted(id, id));
    }
  }
}
