package io.ringcache.routing;

import io.netty.channel.EventLoop;

/** Somewhere to read from: this worker's cache, another worker, or the UFS. */
public interface LegSource {
  /**
   * Prepares a read, which does nothing until it is resumed. It may end before the range does, but
   * only after at least one byte; the caller then asks for the rest.
   */
  Transfer open(Leg leg, ReadSink sink);

  /** Hints that this pinned leg will be read soon. */
  default void prefetch(Leg leg, EventLoop loop) {}
}
