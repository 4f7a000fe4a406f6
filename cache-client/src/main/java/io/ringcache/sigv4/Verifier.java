package io.ringcache.sigv4;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringcache.http.MalformedHttpException;
import io.ringcache.http.QueryParameter;
import io.ringcache.sigv4.Verdict.Code;
import io.ringcache.sigv4.Verdict.Refused;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Checks signatures in headers and in presigned URLs, for any region. Bodies are not checked, since
 * none is ever read. Safe for any thread, and never blocks.
 */
public final class Verifier {
  private static final Duration MAX_SKEW = Duration.ofMinutes(15);
  private static final int MAX_SIGNING_KEYS = 1024;

  private final Map<String, String> secrets;

  /** By credential. A key enters only after a good signature, so strangers cannot churn it. */
  private final Map<String, SigningKey> signingKeys = new ConcurrentHashMap<>();

  public Verifier(Collection<AccessKey> keys) {
    secrets = keys.stream().collect(Collectors.toMap(AccessKey::id, AccessKey::secret));
  }

  /**
   * Judges a request as it came off the wire.
   *
   * @param rawQuery without the question mark; empty if there is none
   * @param header gives a value by its lower-case name, with repeated ones joined by commas
   */
  public Verdict verify(
      String method,
      String rawPath,
      String rawQuery,
      Function<String, @Nullable String> header,
      Instant now) {
    try {
      List<QueryParameter> query = QueryParameter.parseAll(rawQuery);
      Claim claim = Claim.of(query, header);
      if (claim == null) {
        return new Verdict.Unsigned();
      }
      Refused untimely = checkTime(claim, now);
      if (untimely != null) {
        return untimely;
      }
      return checkSignature(
          claim,
          Canonical.request(
              method, rawPath, query, claim.signedHeaders(), header, claim.payloadHash()));
    } catch (Claim.MalformedException e) {
      return e.verdict();
    } catch (MalformedHttpException e) {
      return new Refused(Code.INVALID_ARGUMENT, String.valueOf(e.getMessage()));
    }
  }

  private static @Nullable Refused checkTime(Claim claim, Instant now) {
    boolean early = claim.signedAt().isAfter(now.plus(MAX_SKEW));
    Duration lifetime = claim.lifetime();
    if (lifetime == null) {
      return early || claim.signedAt().isBefore(now.minus(MAX_SKEW))
          ? new Refused(
              Code.REQUEST_TIME_TOO_SKEWED,
              "The request's time is over 15 minutes from the server's, which is " + now + ".")
          : null;
    }
    if (early) {
      return new Refused(Code.ACCESS_DENIED, "The URL is not valid yet.");
    }
    return claim.signedAt().isBefore(now.minus(lifetime))
        ? new Refused(Code.ACCESS_DENIED, "Request has expired.")
        : null;
  }

  private Verdict checkSignature(Claim claim, String request) {
    String secret = secrets.get(claim.accessKeyId());
    if (secret == null) {
      return new Refused(Code.INVALID_ACCESS_KEY_ID, "The access key is not one of this cache's.");
    }
    String credential = claim.accessKeyId() + "/" + claim.scope();
    SigningKey known = signingKeys.get(credential);
    SigningKey key = known != null ? known : new SigningKey(secret, claim.scope());
    String expected = key.sign(claim.timestamp(), request);
    if (!MessageDigest.isEqual(expected.getBytes(UTF_8), claim.signature().getBytes(UTF_8))) {
      return new Refused(
          Code.SIGNATURE_DOES_NOT_MATCH, "The signature is wrong. Check the secret key.");
    }
    if (known == null) {
      if (signingKeys.size() >= MAX_SIGNING_KEYS) {
        signingKeys.clear();
      }
      signingKeys.put(credential, key);
    }
    return new Verdict.Accepted(claim.accessKeyId());
  }
}
