package io.ringcache.ufs;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides what may be copied into the head of a response. A value holds one char for each byte. */
public final class SafeHeaders {
  /** The standard headers that S3 stores with an object. */
  public static final Set<String> STORED =
      Set.of(
          "cache-control",
          "content-disposition",
          "content-encoding",
          "content-language",
          "content-type",
          "expires");

  /** Amazon's limit on the headers of an upload, so no object of theirs has more. */
  private static final int MAX_TOTAL_BYTES = 8192;

  private static final Pattern USER_METADATA =
      Pattern.compile("x-amz-meta-[a-z0-9!#$%&'*+.^_`|~-]+");

  private SafeHeaders() {}

  /** Whether the value can neither end its line nor turn into other bytes when it is written. */
  public static boolean isSafeValue(String value) {
    return value.chars().allMatch(c -> c == '\t' || (c >= ' ' && c <= 0xff && c != 0x7f));
  }

  /** The headers of a response that describe the object and are safe to repeat. */
  static Map<String, String> ofObject(Map<String, List<String>> response) {
    Map<String, String> kept = new HashMap<>();
    int totalBytes = 0;
    for (Map.Entry<String, List<String>> header : response.entrySet()) {
      String name = header.getKey().toLowerCase(Locale.ROOT);
      if (!STORED.contains(name) && !USER_METADATA.matcher(name).matches()) {
        continue;
      }
      String value = String.join(",", header.getValue()).strip();
      int bytes = name.length() + value.length();
      if (isSafeValue(value) && totalBytes + bytes <= MAX_TOTAL_BYTES) {
        kept.put(name, value);
        totalBytes += bytes;
      }
    }
    return kept;
  }
}
