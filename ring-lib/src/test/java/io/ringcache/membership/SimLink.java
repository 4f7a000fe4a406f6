package io.ringcache.membership;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** One process's lease and watch. It tells a real {@link Grace} what the two loops would. */
final class SimLink {
  private final SimEtcd etcd;
  private final Grace grace = new Grace(SimEtcd.TIMEOUT);
  private final Deque<Records> inFlight = new ArrayDeque<>();
  private long lease;
  private int cutUntil;
  private int lagTicks;
  private int lagUntil;

  SimLink(SimEtcd etcd) {
    this.etcd = etcd;
  }

  void cutUntil(int tick) {
    cutUntil = Math.max(cutUntil, tick);
  }

  void lag(int ticks, int untilTick) {
    lagTicks = ticks;
    lagUntil = untilTick;
  }

  boolean isUp() {
    return etcd.now() >= cutUntil;
  }

  boolean inGrace() {
    return grace.isActive(etcd.nowNanos());
  }

  long lease() {
    return lease;
  }

  /** False if etcd is out of reach. */
  boolean keepLease() {
    if (!isUp()) {
      grace.trouble();
      return false;
    }
    if (lease == 0) {
      lease = etcd.grant();
    } else if (!etcd.renew(lease)) {
      grace.trouble();
      lease = etcd.grant();
    }
    grace.held(etcd.nowNanos(), etcd.nowNanos());
    return true;
  }

  /** What the watch brings in this tick. Changes that arrive together are merged. */
  Optional<Records> watch() {
    if (!isUp()) {
      inFlight.clear();
      return Optional.empty();
    }
    inFlight.add(etcd.records());
    Optional<Records> newest = Optional.empty();
    while (inFlight.size() > (etcd.now() < lagUntil ? lagTicks : 0)) {
      newest = Optional.of(inFlight.remove());
    }
    return newest;
  }
}
