package io.ringcache.ufs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringcache.object.ListQuery;
import io.ringcache.object.Listing;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects one page of a listing from items that are offered in order. A continuation token holds
 * the last item of its page and nothing else, so any worker can go on from it.
 */
final class ListingPage {
  private static final String TOKEN_VERSION = "1:";

  private final ListQuery query;
  private final List<Listing.Entry> objects = new ArrayList<>();
  private final List<String> prefixes = new ArrayList<>();
  private String last;
  private boolean truncated;

  ListingPage(ListQuery query) throws ReadException {
    this.query = query;
    this.last =
        query.continuationToken().isEmpty()
            ? query.startAfter()
            : decode(query.continuationToken());
  }

  /** Only what comes after this belongs on the page. */
  String last() {
    return last;
  }

  boolean wants(String item) {
    return Utf8Order.compare(item, last) > 0;
  }

  /** Whether the page is full, and is known to have a successor. */
  boolean isDone() {
    return truncated || query.maxKeys() == 0;
  }

  /** The common prefix that stands for a key, which starts with the query's prefix, if any. */
  @Nullable String commonPrefix(String key) {
    String delimiter = query.delimiter();
    int at = delimiter.isEmpty() ? -1 : key.indexOf(delimiter, query.prefix().length());
    return at < 0 ? null : key.substring(0, at + delimiter.length());
  }

  void addObject(Listing.Entry object) {
    if (admit(object.key())) {
      objects.add(object);
    }
  }

  void addPrefix(String prefix) {
    if (admit(prefix)) {
      prefixes.add(prefix);
    }
  }

  private boolean admit(String item) {
    if (!wants(item)) {
      return false;
    }
    truncated = objects.size() + prefixes.size() >= query.maxKeys();
    if (!truncated) {
      last = item;
    }
    return !truncated;
  }

  /** Says that more follows, although the page is not full. */
  void truncate() {
    truncated = true;
  }

  Listing toListing() {
    byte[] token = (TOKEN_VERSION + last).getBytes(UTF_8);
    return new Listing(
        objects,
        prefixes,
        truncated ? Base64.getUrlEncoder().withoutPadding().encodeToString(token) : null);
  }

  private static String decode(String token) throws ReadException {
    String text;
    try {
      text = new String(Base64.getUrlDecoder().decode(token), UTF_8);
    } catch (IllegalArgumentException e) {
      text = "";
    }
    if (!text.startsWith(TOKEN_VERSION)) {
      throw new ReadException(Reason.INVALID, "the continuation token is not one of this listing");
    }
    return text.substring(TOKEN_VERSION.length());
  }
}
