package io.ringcache.sigv4;

import io.ringcache.http.QueryParameter;
import io.ringcache.sigv4.Verdict.Code;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a request says about its own signature, well-formed but not yet checked.
 *
 * @param lifetime of a presigned URL; null for a signature in the headers
 */
record Claim(
    String accessKeyId,
    String scope,
    String signedHeaders,
    String signature,
    String timestamp,
    Instant signedAt,
    String payloadHash,
    @Nullable Duration lifetime) {
  private static final Duration MAX_LIFETIME = Duration.ofDays(7);
  private static final String HASH_OF_NO_BODY =
      "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

  /** A claim that cannot be read. */
  static final class MalformedException extends Exception {
    private static final long serialVersionUID = 1;

    private final Code code;

    MalformedException(Code code, String message) {
      super(message, null, false, false);
      this.code = code;
    }

    Verdict verdict() {
      return new Verdict.Refused(code, String.valueOf(getMessage()));
    }
  }

  /** Null if the request is not signed. */
  static @Nullable Claim of(List<QueryParameter> query, Function<String, @Nullable String> header)
      throws MalformedException {
    String authorization = header.apply("authorization");
    String algorithm = find(query, "X-Amz-Algorithm");
    boolean presigned = algorithm != null || find(query, Canonical.SIGNATURE_PARAMETER) != null;
    if (authorization != null && presigned) {
      throw new MalformedException(
          Code.INVALID_ARGUMENT, "Sign either the Authorization header or the URL, not both.");
    }
    if (authorization != null && authorization.startsWith(Canonical.ALGORITHM + " ")) {
      return ofHeaders(authorization, header);
    }
    if (Canonical.ALGORITHM.equals(algorithm)) {
      return ofUrl(query);
    }
    if (authorization != null || presigned || find(query, "AWSAccessKeyId") != null) {
      throw new MalformedException(
          Code.INVALID_REQUEST,
          "Only AWS4-HMAC-SHA256 is supported. Set the client's signature version to s3v4.");
    }
    return null;
  }

  private static Claim ofHeaders(String authorization, Function<String, @Nullable String> header)
      throws MalformedException {
    String timestamp = header.apply(Canonical.DATE_HEADER);
    Instant signedAt = time(timestamp, Canonical.TIMESTAMP);
    if (timestamp == null) {
      signedAt = time(header.apply("date"), DateTimeFormatter.RFC_1123_DATE_TIME);
      timestamp = signedAt == null ? null : Canonical.TIMESTAMP.format(signedAt);
    }
    if (timestamp == null || signedAt == null) {
      throw new MalformedException(
          Code.ACCESS_DENIED, "A signed request needs a valid x-amz-date or Date header.");
    }
    return checked(
        Code.AUTHORIZATION_HEADER_MALFORMED,
        field(authorization, "Credential="),
        field(authorization, "SignedHeaders="),
        field(authorization, "Signature="),
        timestamp,
        signedAt,
        Objects.requireNonNullElse(header.apply(Canonical.PAYLOAD_HEADER), HASH_OF_NO_BODY),
        null);
  }

  private static Claim ofUrl(List<QueryParameter> query) throws MalformedException {
    Code malformed = Code.AUTHORIZATION_QUERY_PARAMETERS_ERROR;
    String timestamp = find(query, "X-Amz-Date");
    Instant signedAt = time(timestamp, Canonical.TIMESTAMP);
    if (timestamp == null || signedAt == null) {
      throw new MalformedException(malformed, "X-Amz-Date must be like 20300131T235959Z.");
    }
    String seconds = find(query, "X-Amz-Expires");
    if (seconds == null
        || !seconds.matches("\\d{1,9}")
        || Long.parseLong(seconds) > MAX_LIFETIME.toSeconds()) {
      throw new MalformedException(malformed, "X-Amz-Expires must be at most 604800 seconds.");
    }
    return checked(
        malformed,
        find(query, "X-Amz-Credential"),
        find(query, "X-Amz-SignedHeaders"),
        find(query, Canonical.SIGNATURE_PARAMETER),
        timestamp,
        signedAt,
        Objects.requireNonNullElse(find(query, "X-Amz-Content-Sha256"), Canonical.UNSIGNED_PAYLOAD),
        Duration.ofSeconds(Long.parseLong(seconds)));
  }

  private static Claim checked(
      Code malformed,
      @Nullable String credential,
      @Nullable String signedHeaders,
      @Nullable String signature,
      String timestamp,
      Instant signedAt,
      String payloadHash,
      @Nullable Duration lifetime)
      throws MalformedException {
    if (credential == null || signedHeaders == null || signature == null) {
      throw new MalformedException(
          malformed, "Credential, SignedHeaders and Signature are all required.");
    }
    // Read from the right, since an access key may hold a slash.
    int regionEnd = credential.length() - SigningKey.SCOPE_END.length();
    int dayEnd = credential.lastIndexOf('/', regionEnd - 1);
    int keyEnd = credential.lastIndexOf('/', dayEnd - 1);
    if (!credential.endsWith(SigningKey.SCOPE_END)
        || keyEnd < 0
        || !credential.substring(keyEnd + 1, dayEnd).equals(Canonical.day(timestamp))) {
      throw new MalformedException(
          malformed, "The credential must be KEY/DAY/REGION/s3/aws4_request, for the signed day.");
    }
    if (!(";" + signedHeaders + ";").contains(";host;")) {
      throw new MalformedException(malformed, "The Host header must be signed.");
    }
    return new Claim(
        credential.substring(0, keyEnd),
        credential.substring(keyEnd + 1),
        signedHeaders,
        signature,
        timestamp,
        signedAt,
        payloadHash,
        lifetime);
  }

  private static @Nullable String field(String authorization, String label) {
    int start = authorization.indexOf(label);
    if (start < 0) {
      return null;
    }
    int end = authorization.indexOf(',', start);
    return authorization
        .substring(start + label.length(), end < 0 ? authorization.length() : end)
        .trim();
  }

  private static @Nullable String find(List<QueryParameter> query, String name) {
    for (QueryParameter parameter : query) {
      if (parameter.name().equals(name)) {
        return parameter.value();
      }
    }
    return null;
  }

  private static @Nullable Instant time(@Nullable String text, DateTimeFormatter format) {
    try {
      return text == null ? null : format.parse(text, Instant::from);
    } catch (DateTimeException e) {
      return null;
    }
  }
}
