package io.ringcache.membership;

import io.ringcache.membership.Content.Registration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** For how long each registered worker has had no key. Pure, and for one thread. */
final class Absences {
  /**
   * What one look at the records found.
   *
   * @param newlyLost how many workers' leases have ended since the last look
   * @param overdue those that have had no key for their own timeout, and are drained or in a
   *     dynamic ring
   * @param anyOnline if not, it may be etcd that is cut off from the workers
   */
  record Findings(int newlyLost, List<Worker> overdue, boolean anyOnline) {}

  private final Map<UUID, Long> absentSinceNanos = new HashMap<>();
  private final Set<UUID> present = new HashSet<>();
  private boolean wasAnyOnline;

  /**
   * Looks at the records.
   *
   * @param settled false during the grace after an outage, when a missing key means nothing
   */
  Findings observe(Records records, boolean settled, long nowNanos) {
    List<Registration> workers = records.registrations();
    boolean anyOnline = workers.stream().anyMatch(w -> records.isOnline(w.worker().id()));
    // When the first worker is back, the others get a whole timeout to follow.
    if (!settled || (anyOnline && !wasAnyOnline)) {
      absentSinceNanos.clear();
    }
    wasAnyOnline = anyOnline;
    absentSinceNanos.keySet().removeIf(id -> records.registration(id).isEmpty());
    present.removeIf(id -> records.registration(id).isEmpty());

    boolean dynamic = records.settings().filter(s -> s.inForce().dynamic()).isPresent();
    int newlyLost = 0;
    List<Worker> overdue = new ArrayList<>();
    for (Registration registration : workers) {
      UUID id = registration.worker().id();
      if (records.revision(Content.LEASES + id) != 0) {
        present.add(id);
        absentSinceNanos.remove(id);
      } else if (settled) {
        boolean drained = registration.drain() == Drain.DONE;
        newlyLost += present.remove(id) && !drained ? 1 : 0;
        long since = absentSinceNanos.computeIfAbsent(id, key -> nowNanos);
        if ((dynamic || drained) && nowNanos - since >= registration.timeout().toNanos()) {
          overdue.add(registration.worker());
        }
      }
    }
    return new Findings(newlyLost, overdue, anyOnline);
  }
}
