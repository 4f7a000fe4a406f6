package io.ringcache.object;

import java.time.Instant;
import java.util.Map;

/**
 * One version of an object.
 *
 * @param etag names the version; printable ASCII, without quotes
 * @param headers what a response repeats from the UFS, by lower-case name: content-type,
 *     content-encoding, x-amz-meta-* and the like
 * @param cacheable false for a file that changed so lately that its timestamps prove too little
 */
public record ObjectInfo(
    long size, String etag, Instant lastModified, Map<String, String> headers, boolean cacheable) {
  public ObjectInfo {
    if (size < 0) {
      throw new IllegalArgumentException("negative object size: " + size);
    }
    headers = Map.copyOf(headers);
  }

  public boolean isSameVersion(ObjectInfo other) {
    return size == other.size && etag.equals(other.etag);
  }
}
