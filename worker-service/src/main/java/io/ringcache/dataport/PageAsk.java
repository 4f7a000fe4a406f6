package io.ringcache.dataport;

import io.ringcache.http.UriPaths;
import io.ringcache.pagestore.StoredObject;
import io.ringcache.s3.Query;
import io.ringcache.s3.Refusal;
import io.ringcache.s3.S3Error;
import java.util.Objects;

/**
 * One worker's request for a page in another's cache. It is answered from the cache alone and never
 * waits for a fetch, so two workers that ask each other cannot deadlock. The answer is a 404, or
 * the page with its checksum in front.
 *
 * @param lastFree the asker's latest free. A holder that has not heard of it may hold freed pages.
 * @param keeps whether the asker will have the page whatever happens, so the holder need not keep
 *     it
 */
public record PageAsk(StoredObject object, long offset, long lastFree, boolean keeps) {
  static final String PATH = "/_ringcache/page";

  /** The path and query of the request. */
  public String target() {
    return PATH
        + ("?location=" + UriPaths.encode(object.location()))
        + ("&etag=" + UriPaths.encode(object.etag()))
        + ("&size=" + object.size() + "&offset=" + offset)
        + ("&free=" + lastFree + "&keeps=" + keeps);
  }

  static PageAsk parse(Query query) throws Refusal {
    try {
      return new PageAsk(
          StoredObject.of(text(query, "location"), text(query, "etag"), number(query, "size")),
          number(query, "offset"),
          number(query, "free"),
          Boolean.parseBoolean(text(query, "keeps")));
    } catch (IllegalArgumentException e) {
      throw new Refusal(S3Error.INVALID_ARGUMENT, "The request does not name a page.");
    }
  }

  private static long number(Query query, String name) {
    return Long.parseLong(text(query, name));
  }

  private static String text(Query query, String name) {
    return Objects.requireNonNullElse(query.get(name), "");
  }
}
