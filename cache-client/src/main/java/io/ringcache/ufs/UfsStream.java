package io.ringcache.ufs;

import io.ringcache.object.ByteRange;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import java.nio.ByteBuffer;

/** A range of one version of an object, on its way from the UFS. For one thread at a time. */
public interface UfsStream extends AutoCloseable {
  ObjectInfo info();

  /** The bytes that this stream yields: the range asked for, cut at the object's end. */
  ByteRange range();

  /**
   * Fills all that remains of {@code target}, which must not be more than remains of the range.
   * When it returns, those bytes are known to be of {@link #info()}'s version. When it throws, the
   * buffer holds nothing of use.
   */
  void readFully(ByteBuffer target) throws ReadException;

  /** Gives the stream up without reading the rest. */
  @Override
  void close();
}
