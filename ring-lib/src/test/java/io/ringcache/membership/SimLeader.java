package io.ringcache.membership;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The leading coordinator: the round of {@link Coordination}, on real absences and losses. */
final class SimLeader {
  final SimLink link;
  private final SimEtcd etcd;
  private final Absences absences = new Absences();
  private Records seen = Records.EMPTY;

  SimLeader(SimEtcd etcd) {
    this.etcd = etcd;
    link = new SimLink(etcd);
  }

  void follow() {
    seen = link.watch().orElse(seen);
  }

  /** Returns the workers that it purged. */
  List<UUID> keepHouse() {
    boolean settled = link.keepLease() && !link.inGrace();
    Absences.Findings findings = absences.observe(seen, settled, etcd.nowNanos());
    List<UUID> purged = new ArrayList<>();
    if (!settled) {
      return purged;
    }
    Optional<Change> notes = Losses.nextStep(seen, Instant.ofEpochSecond(etcd.now()));
    if (notes.isPresent()) {
      etcd.commit(notes.get(), 0);
    } else if (findings.anyOnline()) {
      for (Worker worker : findings.overdue()) {
        Change purge =
            new Change(seen)
                .delete(Content.WORKERS + worker.id())
                .delete(Content.LEASES + worker.id());
        purge.expectedRevisions.put(Content.SETTINGS, seen.revision(Content.SETTINGS));
        if (etcd.commit(purge, 0)) {
          purged.add(worker.id());
        }
      }
    }
    return purged;
  }
}
