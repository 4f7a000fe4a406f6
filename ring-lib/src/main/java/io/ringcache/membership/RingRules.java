package io.ringcache.membership;

import io.ringcache.config.Keys;
import io.ringcache.config.Values;
import io.ringcache.membership.Content.Registration;
import io.ringcache.membership.Content.Shared;
import io.ringcache.ring.Provider;
import io.ringcache.ring.RingSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Who is in the ring, and under which settings. Pure. */
final class RingRules {
  private RingRules() {}

  /**
   * The ring's members.
   *
   * @param spared during the grace after an outage, the last ring's members. One that has no key
   *     stays as it was, since it may only be slower to come back.
   */
  static List<Worker> members(Records records, RingSettings settings, List<Worker> spared) {
    Map<UUID, Worker> members = new HashMap<>();
    for (Worker worker : records.workers()) {
      if (!settings.dynamic() || records.presence(worker.id()).isPresent()) {
        members.put(worker.id(), worker);
      }
    }
    for (Worker worker : spared) {
      boolean removed = !worker.isOnline() && records.registration(worker.id()).isEmpty();
      if (records.presence(worker.id()).isEmpty() && !removed) {
        members.put(worker.id(), worker);
      }
    }
    members.keySet().removeIf(id -> records.drain(id) != Drain.NONE);
    return List.copyOf(members.values());
  }

  /** The settings of a new cluster, from its first worker. */
  static Shared found(RingSettings configured, long capacityBytes) {
    // The first worker may be the largest. Half its size leaves smaller ones enough tokens.
    long reference = configured.provider() == Provider.CAPACITY ? capacityBytes / 2 : capacityBytes;
    return new Shared(configured.withReferenceCapacity(Math.max(1, reference)), configured);
  }

  /** The change of settings, if all registered workers have come to ask for the same new ones. */
  static Optional<Change> adoptAgreement(Records records) {
    List<Registration> workers = records.registrations();
    if (workers.isEmpty() || records.settings().isEmpty()) {
      return Optional.empty();
    }
    Shared shared = records.settings().get();
    RingSettings old = shared.inForce();
    RingSettings wanted = workers.getFirst().configured();
    if (wanted.equals(shared.agreed())
        || wanted.stripeBytes() % old.pageBytes() != 0
        || !workers.stream().allMatch(worker -> worker.configured().equals(wanted))) {
      return Optional.empty();
    }
    // Only the edited properties count, so that the others do not undo a `ring set`.
    RingSettings next = RingEdit.between(shared.agreed(), wanted).applyTo(old, records.workers());
    return Optional.of(
        new Change(records).put(Content.SETTINGS, new Shared(next, wanted)).nextEdition());
  }

  /** The properties whose values are not the ones in force, as phrases for a message. */
  static List<String> differences(RingSettings configured, RingSettings inForce) {
    List<String> ours = asProperties(configured);
    List<String> differences = new ArrayList<>(asProperties(inForce));
    differences.removeAll(ours);
    return differences;
  }

  private static List<String> asProperties(RingSettings settings) {
    return List.of(
        Keys.RING_DYNAMIC + "=" + settings.dynamic(),
        Keys.RING_TOKENS + "=" + settings.tokensPerWorker(),
        Keys.RING_PROVIDER + "=" + settings.provider(),
        Keys.STRIPE_SIZE + "=" + Values.formatSize(settings.stripeBytes()),
        Keys.PAGE_SIZE + "=" + Values.formatSize(settings.pageBytes()) + " (fixed)");
  }
}
