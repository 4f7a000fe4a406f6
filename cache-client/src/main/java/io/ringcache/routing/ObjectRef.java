package io.ringcache.routing;

import io.ringcache.mount.Mount;
import org.jspecify.annotations.Nullable;

/** An object as one mount sees it. Two mounts never share one: their credentials may differ. */
public record ObjectRef(Mount mount, String key) {
  public String location() {
    return mount.location(key);
  }

  // Written out because every read hashes one, and a native image runs the generated ones slowly.
  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean equals(@Nullable Object other) {
    return other instanceof ObjectRef that && mount == that.mount && key.equals(that.key);
  }

  @Override
  public int hashCode() {
    return key.hashCode() ^ Long.hashCode(mount.fingerprint());
  }
}
