package io.ringcache.membership;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The leader's notes of lost workers, which a dynamic ring would otherwise forget. Pure. */
final class Losses {
  static final Duration KEPT_FOR = Duration.ofDays(7);
  static final int MAX_NOTES = 1000;

  private Losses() {}

  /** The next transaction toward a note for each lost worker, and for no other. */
  static Optional<Change> nextStep(Records records, Instant now) {
    Change change = new Change(records);
    List<Content.Lost> notes =
        records.under(Content.LOST, Content.Lost.class).values().stream()
            .sorted(Comparator.comparing(Content.Lost::lastSeen).reversed())
            .toList();
    for (int i = 0; i < notes.size() && hasRoom(change); i++) {
      UUID id = notes.get(i).worker().id();
      boolean old = i >= MAX_NOTES || notes.get(i).lastSeen().plus(KEPT_FOR).isBefore(now);
      if (records.presence(id).isPresent() || (old && records.registration(id).isEmpty())) {
        change.delete(Content.LOST + id);
      }
    }
    for (Content.Registration record : records.registrations()) {
      UUID id = record.worker().id();
      if (hasRoom(change)
          && record.drain() != Drain.DONE
          && records.revision(Content.LEASES + id) == 0
          && records.revision(Content.LOST + id) == 0) {
        // A lease ends one timeout after its last renewal.
        change.put(
            Content.LOST + id, new Content.Lost(record.worker(), now.minus(record.timeout())));
        change.expectedRevisions.put(Content.WORKERS + id, records.revision(Content.WORKERS + id));
      }
    }
    return Optional.of(change).filter(step -> !step.writes.isEmpty());
  }

  private static boolean hasRoom(Change change) {
    return change.expectedRevisions.size() < Change.MAX_WRITES;
  }
}
