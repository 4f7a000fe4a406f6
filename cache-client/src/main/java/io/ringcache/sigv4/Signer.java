package io.ringcache.sigv4;

import io.ringcache.http.MalformedHttpException;
import io.ringcache.http.QueryParameter;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Signs requests without a body. Safe for any thread, and never blocks. */
public final class Signer {
  /** Workers accept any region. */
  private static final String REGION = "us-east-1";

  private static final String SIGNED_HEADERS =
      "host;" + Canonical.PAYLOAD_HEADER + ";" + Canonical.DATE_HEADER;

  private final AccessKey key;
  private volatile @Nullable SigningKey today;

  public Signer(AccessKey key) {
    this.key = key;
  }

  /** The headers to add to a request whose {@code Host} header is {@code host}. */
  public Map<String, String> sign(
      String method, String rawPath, String rawQuery, String host, Instant now) {
    String timestamp = Canonical.TIMESTAMP.format(now);
    SigningKey signingKey = keyFor(Canonical.day(timestamp));
    Map<String, String> signed =
        Map.of(
            "host",
            host,
            Canonical.PAYLOAD_HEADER,
            Canonical.UNSIGNED_PAYLOAD,
            Canonical.DATE_HEADER,
            timestamp);
    String request;
    try {
      request =
          Canonical.request(
              method,
              rawPath,
              QueryParameter.parseAll(rawQuery),
              SIGNED_HEADERS,
              signed::get,
              Canonical.UNSIGNED_PAYLOAD);
    } catch (MalformedHttpException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    String authorization =
        Canonical.ALGORITHM
            + (" Credential=" + key.id() + "/" + signingKey.scope())
            + (", SignedHeaders=" + SIGNED_HEADERS)
            + (", Signature=" + signingKey.sign(timestamp, request));
    return Map.of(
        "Authorization",
        authorization,
        Canonical.PAYLOAD_HEADER,
        Canonical.UNSIGNED_PAYLOAD,
        Canonical.DATE_HEADER,
        timestamp);
  }

  private SigningKey keyFor(String day) {
    SigningKey known = today;
    if (known == null || !known.scope().startsWith(day)) {
      known = new SigningKey(key.secret(), day + "/" + REGION + SigningKey.SCOPE_END);
      today = known;
    }
    return known;
  }
}
