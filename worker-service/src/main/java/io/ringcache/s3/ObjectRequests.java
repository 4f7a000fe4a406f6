package io.ringcache.s3;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringcache.ufs.SafeHeaders;
import java.util.HashMap;
import java.util.Map;

/** Tells a plain read of an object from everything else that can be sent to its path. */
public final class ObjectRequests {
  private static final int MAX_PARTS = 10_000;

  private ObjectRequests() {}

  /** The part that is asked for, from 1; or 0 if none is. */
  public static int partNumber(Query query) throws Refusal {
    return query.number("partNumber", 1, MAX_PARTS, 0);
  }

  /**
   * Lets a GetObject or a HeadObject through.
   *
   * @return the headers that its {@code response-*} parameters replace, by lower-case name, with a
   *     char for each byte to write
   */
  public static Map<String, String> checkRead(String method, Query query) throws Refusal {
    Refusal.unlessRead(method);
    if (query.isEmpty()) {
      return Map.of();
    }
    query.refuseSubresources();
    Map<String, String> overrides = new HashMap<>();
    for (String header : SafeHeaders.STORED) {
      String text = query.text("response-" + header).strip();
      String value = new String(text.getBytes(UTF_8), ISO_8859_1);
      if (!SafeHeaders.isSafeValue(value)) {
        throw new Refusal(
            S3Error.INVALID_ARGUMENT, "response-" + header + " holds a control character.");
      }
      if (!value.isEmpty()) {
        overrides.put(header, value);
      }
    }
    return overrides;
  }
}
