package io.ringcache.dataport;

import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.http.HeadReader;
import io.ringcache.http.HeaderName;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds the bucket in a request to {@code BUCKET.domain}. */
final class VirtualHosts {
  private final List<String> longestFirst;

  /** It may lie under a domain, and still names no bucket. */
  private final String ownName;

  VirtualHosts(Settings settings) {
    longestFirst =
        settings.get(Keys.S3_DOMAINS).orElse(List.of()).stream()
            .map(domain -> domain.toLowerCase(Locale.ROOT))
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
    ownName = settings.get(Keys.WORKER_HOSTNAME).orElse("").toLowerCase(Locale.ROOT);
  }

  /** Null for a path-style request. */
  @Nullable String bucketOf(HeadReader request) {
    String host = longestFirst.isEmpty() ? null : hostOf(request);
    if (host == null || host.equals(ownName) || longestFirst.contains(host)) {
      return null;
    }
    for (String domain : longestFirst) {
      int dot = host.length() - domain.length() - 1;
      if (dot > 0 && host.charAt(dot) == '.' && host.endsWith(domain) && !host.contains("/")) {
        return host.substring(0, dot);
      }
    }
    return null;
  }

  /** The {@code Host} header in lower case, without its port. */
  static @Nullable String hostOf(HeadReader request) {
    String header = request.get(HeaderName.HOST);
    if (header == null) {
      return null;
    }
    int colon = header.lastIndexOf(':');
    return (colon > header.lastIndexOf(']') ? header.substring(0, colon) : header)
        .toLowerCase(Locale.ROOT);
  }
}
