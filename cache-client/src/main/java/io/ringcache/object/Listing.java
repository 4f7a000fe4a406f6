package io.ringcache.object;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of a listing, in UTF-8 byte order.
 *
 * @param nextToken continues the listing; null on its last page
 */
public record Listing(List<Entry> objects, List<String> prefixes, @Nullable String nextToken) {
  /** An object in a listing. The ETag has no quotes. */
  public record Entry(String key, long size, String etag, Instant lastModified) {}
}
