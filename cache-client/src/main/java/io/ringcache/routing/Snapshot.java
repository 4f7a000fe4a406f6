package io.ringcache.routing;

import io.ringcache.object.ObjectInfo;
import io.ringcache.ring.Placement;

/** A version of an object, and when it was current. A read is pinned to one. */
public class Snapshot {
  private final ObjectRef object;
  private final ObjectInfo info;
  private final long checkedAtNanos;
  private final long locationHash;

  /**
   * Records an answer from the UFS.
   *
   * @param checkedAtNanos on {@link System#nanoTime()}, no later than the question was sent
   */
  public Snapshot(ObjectRef object, ObjectInfo info, long checkedAtNanos) {
    this.object = object;
    this.info = info;
    this.checkedAtNanos = checkedAtNanos;
    this.locationHash = Placement.locationHash(object.location());
  }

  public final ObjectRef object() {
    return object;
  }

  public final ObjectInfo info() {
    return info;
  }

  public final long checkedAtNanos() {
    return checkedAtNanos;
  }

  public final long locationHash() {
    return locationHash;
  }
}
