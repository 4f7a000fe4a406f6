package io.ringcache.fill;

import io.ringcache.metadata.KnownObject;
import io.ringcache.pagestore.StoredObject;
import java.nio.ByteBuffer;

/** The other workers' caches, which may hold this one's pages after a change of the ring. */
public interface Neighbours {
  /** A page's checksum travels in front of it. */
  int CHECKSUM_BYTES = Long.BYTES;

  /** Never blocks. Whether it is worth asking for the page at this offset. */
  boolean mayHold(long locationHash, long offset);

  /**
   * Blocks. Brings a page into the store if one of them has it.
   *
   * @param scratch with exactly the room for the checksum and the page
   */
  boolean bring(KnownObject object, long offset, ByteBuffer scratch);

  /** Notes that a page has been stored here, which another worker may own. */
  void stored(KnownObject object, long offset);

  /** Notes that a page has been sent to its owner. */
  void gave(StoredObject object, long offset, int length);
}
