package io.ringcache.membership;

import java.util.Locale;
import java.util.Set;

/** Where a process stands with its lease. The probes follow from this table. */
public enum LeaseState {
  /** It has never joined, and has no ring to serve from. */
  JOINING(true, false),
  HELD(true, true),
  /** etcd is unreachable, or grants no lease. It serves from the last ring. */
  DEGRADED(true, true),
  /** Its lease is gone, and the others have gone on without it. */
  EXCLUDED(true, false),
  /** It is draining or drained, whether or not it can reach etcd. */
  DRAINING(true, false),
  STOPPING(true, false),
  /** The lease loop has stopped turning. */
  STUCK(false, false),
  /** Another process took its identity. */
  REPLACED(false, false);

  private final boolean live;
  private final boolean ready;

  LeaseState(boolean live, boolean ready) {
    this.live = live;
    this.ready = ready;
  }

  public boolean isLive() {
    return live;
  }

  public boolean isReady() {
    return ready;
  }

  /** The name in probes, metrics and logs. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The states that may follow this one. */
  public Set<LeaseState> next() {
    return switch (this) {
      case JOINING, HELD, DEGRADED, EXCLUDED, DRAINING ->
          Set.of(HELD, DEGRADED, EXCLUDED, DRAINING, STOPPING, STUCK, REPLACED);
      case STUCK -> Set.of(STOPPING);
      case STOPPING, REPLACED -> Set.of();
    };
  }

  /** The wanted state if the move is allowed, or else this one. */
  LeaseState moveTo(LeaseState wanted) {
    return next().contains(wanted) ? wanted : this;
  }
}
