package io.ringcache.mount;

import io.ringcache.ring.Placement;
import io.ringcache.ufs.Ufs;

/** A mount in use. There is one instance for as long as its spec stays the same. */
public final class Mount {
  private final MountSpec spec;
  private final Ufs ufs;
  private final String locationPrefix;
  private final long fingerprint;

  public Mount(MountSpec spec, Ufs ufs) {
    this.spec = spec;
    this.ufs = ufs;
    this.locationPrefix = spec.locationPrefix();
    this.fingerprint = Placement.locationHash(locationPrefix);
  }

  public MountSpec spec() {
    return spec;
  }

  public String name() {
    return spec.name();
  }

  public boolean immutable() {
    return spec.immutable();
  }

  public Ufs ufs() {
    return ufs;
  }

  /**
   * Where an object lives: its endpoint, bucket and full key, or its absolute path. Placement and
   * pages depend on this and not on the mount's name, so a renamed mount stays warm.
   */
  public String location(String key) {
    return locationPrefix + key;
  }

  /** Stands for where the mount points, and is the same in every process. */
  public long fingerprint() {
    return fingerprint;
  }

  @Override
  public String toString() {
    return spec.toString();
  }
}
