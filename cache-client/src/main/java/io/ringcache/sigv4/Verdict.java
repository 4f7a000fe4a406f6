package io.ringcache.sigv4;

/** What the signature of a request shows. */
public sealed interface Verdict {
  /** The holder of this key made the request. */
  record Accepted(String accessKeyId) implements Verdict {}

  /** The request claims no identity. Whether it may go on is for the caller to decide. */
  record Unsigned() implements Verdict {}

  /** The message is fit for the client, and quotes nothing of the request. */
  record Refused(Code code, String message) implements Verdict {}

  /** S3's error codes for a failed authentication. */
  enum Code {
    ACCESS_DENIED,
    AUTHORIZATION_HEADER_MALFORMED,
    AUTHORIZATION_QUERY_PARAMETERS_ERROR,
    INVALID_ACCESS_KEY_ID,
    INVALID_ARGUMENT,
    INVALID_REQUEST,
    REQUEST_TIME_TOO_SKEWED,
    SIGNATURE_DOES_NOT_MATCH
  }
}
