package io.ringcache.routing;

import io.netty.channel.EventLoop;
import io.netty.util.ReferenceCounted;
import io.ringcache.object.ByteRange;
import io.ringcache.object.ReadException;

/**
 * Receives one read, on one event loop: a head, the data in order, and then one call of {@link
 * #end} or {@link #fail}.
 */
public interface ReadSink {
  EventLoop loop();

  /**
   * Tells the version and the bytes that will follow. Until there has been data it may be called
   * again, when the read starts over with a newer version. A pinned leg may leave it out.
   */
  void head(Snapshot snapshot, ByteRange range, Origin origin);

  /**
   * Hands over the next bytes, which the sink releases: a {@code ByteBuf}, or, from a worker's own
   * cache only, a part of a page.
   */
  void data(ReferenceCounted chunk, int bytes, Origin origin);

  /**
   * While this is false, the source sends at most the chunk that it has in hand, and waits for
   * {@link Transfer#resume}.
   */
  boolean wantsData();

  void end();

  void fail(ReadException failure);
}
