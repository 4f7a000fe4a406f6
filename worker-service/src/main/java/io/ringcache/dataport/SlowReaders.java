package io.ringcache.dataport;

import io.netty.channel.Channel;
import io.netty.util.internal.PlatformDependent;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/**
 * The connections that hold buffers which their clients have not taken. Hits hold none, but a
 * forwarded read holds a chunk. When they would take half of the memory, the one that has waited
 * longest is cut. Thread-safe.
 */
final class SlowReaders {
  /** A chunk, on top of what a channel takes before it is unwritable. */
  private static final long BYTES_EACH = (256 + 64) << 10;

  private final long limit = Math.max(1, PlatformDependent.maxDirectMemory() / 2 / BYTES_EACH);
  private final SequencedSet<Channel> waiting = new LinkedHashSet<>();

  synchronized void add(Channel channel) {
    if (waiting.add(channel) && waiting.size() > limit) {
      var unused = waiting.removeFirst().close();
    }
  }

  synchronized void remove(Channel channel) {
    waiting.remove(channel);
  }
}
