package io.ringcache.membership;

import io.ringcache.membership.Records.Item;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The simulation's etcd and its clock: revisions, conditional writes and leases. */
final class SimEtcd {
  static final int TIMEOUT_TICKS = 4;
  static final Duration TIMEOUT = Duration.ofSeconds(TIMEOUT_TICKS);

  private final Map<Long, Integer> leaseEnds = new HashMap<>();
  private Records records = Records.EMPTY;
  private long revision;
  private long lastLease;
  private int now;

  Records records() {
    return records;
  }

  int now() {
    return now;
  }

  long nowNanos() {
    return Duration.ofSeconds(now).toNanos();
  }

  /** Leases run out whether or not anyone can reach etcd, as they do behind a broken network. */
  void tick() {
    now++;
    if (leaseEnds.values().removeIf(end -> end <= now)) {
      Map<String, Optional<Item>> ended = new HashMap<>();
      records
          .items()
          .forEach(
              (key, item) -> {
                if (item.lease() != 0 && !leaseEnds.containsKey(item.lease())) {
                  ended.put(key, Optional.empty());
                }
              });
      records = records.with(ended);
    }
  }

  long grant() {
    leaseEnds.put(++lastLease, now + TIMEOUT_TICKS);
    return lastLease;
  }

  boolean renew(long lease) {
    return leaseEnds.replace(lease, now + TIMEOUT_TICKS) != null;
  }

  boolean commit(Change change, long lease) {
    if (change.expectedRevisions.entrySet().stream()
        .anyMatch(expected -> records.revision(expected.getKey()) != expected.getValue())) {
      return false;
    }
    revision++;
    Map<String, Optional<Item>> items = new HashMap<>();
    change.writes.forEach(
        (key, write) ->
            items.put(
                key,
                write.map(
                    it -> new Item(it, revision, it instanceof Content.Presence ? lease : 0))));
    records = records.with(items);
    return true;
  }
}
