package io.ringcache.client;

import java.time.Instant;

/**
 * An item of a listing. A folder has no size, an empty ETag, and the epoch as its time.
 *
 * @param path {@code /NAME/key}
 */
public record Entry(String path, boolean isFolder, long size, String etag, Instant lastModified) {
  static Entry folder(String path) {
    return new Entry(path, true, 0, "", Instant.EPOCH);
  }
}
