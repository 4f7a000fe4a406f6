package io.ringcache.ufs;

import io.ringcache.object.ByteRange;
import io.ringcache.object.ListQuery;
import io.ringcache.object.Listing;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import org.jspecify.annotations.Nullable;

/**
 * The source of a mount's objects. Keys are relative to the mount. Every call blocks, within a time
 * limit, and may be made from many threads at once. Only a definite "not found" is {@code
 * NOT_FOUND}.
 */
public interface Ufs extends AutoCloseable {
  ObjectInfo stat(String key) throws ReadException;

  /**
   * Starts to read the part of a non-empty range that the object has, with one request if it has
   * any. A range that starts at or past the end gives a stream with an empty range.
   *
   * @param pin the version to read, or null for the current one; any other is {@code CHANGED}
   */
  UfsStream open(String key, ByteRange range, @Nullable ObjectInfo pin) throws ReadException;

  Listing list(ListQuery query) throws ReadException;

  @Override
  void close();
}
