package io.ringcache.routing;

import io.ringcache.object.ByteRange;
import org.jspecify.annotations.Nullable;

/**
 * The part of a read that one source serves.
 *
 * @param range within one stripe; empty to ask for the metadata alone. If the leg is not pinned it
 *     may reach past the object's end.
 * @param pin the version to read, or null for the current one
 * @param revalidate whether the UFS must be asked which version is current
 */
public record Leg(ObjectRef object, ByteRange range, @Nullable Snapshot pin, boolean revalidate) {
  public static Leg pinned(Snapshot pin, ByteRange range) {
    return new Leg(pin.object(), range, pin, false);
  }
}
