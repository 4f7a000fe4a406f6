package io.ringcache.membership;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.ringcache.membership.Content.HeldRing;
import io.ringcache.membership.Content.Registration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Which other workers may hold a page, going by their holdings. Immutable. */
public final class Holders {
  static final Holders NONE = new Holders(List.of());

  // With these, a miss has a bounded cost however large and restless the cluster is.
  private static final int MAX_RINGS = 8;
  private static final int MAX_ASKED = 4;

  /** A ring, and the running workers that still hold what it gave to each of its members. */
  private record Past(ClusterView view, ListMultimap<UUID, Worker> holdersByOwner) {}

  private final List<Past> rings;

  private Holders(List<Past> rings) {
    this.rings = rings;
  }

  /**
   * The holders that these records name, apart from this worker. No ring is built twice.
   *
   * @param inGrace after an outage, when a holder with no key may only be slower to come back
   */
  Holders next(Records records, ClusterView current, UUID self, boolean inGrace) {
    Set<UUID> spared = new HashSet<>();
    if (inGrace) {
      rings.forEach(ring -> ring.holdersByOwner().values().forEach(held -> spared.add(held.id())));
      spared.removeIf(id -> records.presence(id).isPresent());
    }
    Map<String, ListMultimap<UUID, Worker>> byLayout = new HashMap<>();
    for (Registration registration : records.registrations()) {
      Worker worker = records.withStatus(registration);
      if ((worker.isRunning() || spared.contains(worker.id())) && !worker.id().equals(self)) {
        for (Holding held : registration.holdings()) {
          byLayout
              .computeIfAbsent(held.layout(), l -> ArrayListMultimap.create())
              .put(held.owner(), worker);
        }
      }
    }
    // The rings that lasted took in the most: the oldest, and those that the most workers name.
    Optional<String> oldest =
        byLayout.keySet().stream()
            .filter(layout -> records.revision(Content.RINGS + layout) != 0)
            .min(Comparator.comparingLong(layout -> records.revision(Content.RINGS + layout)));
    return new Holders(
        byLayout.entrySet().stream()
            .sorted(
                Comparator.comparingInt(
                    ring ->
                        oldest.equals(Optional.of(ring.getKey()))
                            ? Integer.MIN_VALUE
                            : -ring.getValue().size()))
            .limit(MAX_RINGS)
            .flatMap(
                ring ->
                    find(ring.getKey(), records, current)
                        .map(view -> new Past(view, ring.getValue()))
                        .stream())
            .toList());
  }

  private Optional<ClusterView> find(String layout, Records records, ClusterView current) {
    if (current.layout().equals(layout)) {
      return Optional.of(current);
    }
    return rings.stream()
        .map(Past::view)
        .filter(view -> view.layout().equals(layout))
        .findAny()
        .or(() -> records.get(Content.RINGS + layout, HeldRing.class).flatMap(Holders::read));
  }

  private static Optional<ClusterView> read(HeldRing ring) {
    try {
      return Optional.of(ClusterView.fromAnnouncement(ring.announcement().getBytes(UTF_8)));
    } catch (IllegalArgumentException fromAnotherRelease) {
      return Optional.empty();
    }
  }

  /** Whom to ask for the page at an offset. Once a handoff is over, its owner has nobody to ask. */
  public List<Worker> of(long locationHash, long offset) {
    List<Worker> found = new ArrayList<>(0);
    for (Past ring : rings) {
      Worker owner = ring.view().ownerAt(locationHash, offset);
      for (Worker holder :
          owner == null ? List.<Worker>of() : ring.holdersByOwner().get(owner.id())) {
        if (found.size() < MAX_ASKED && !found.contains(holder)) {
          found.add(holder);
        }
      }
    }
    return found;
  }
}
