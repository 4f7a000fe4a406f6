package io.ringcache.s3;

import io.ringcache.object.ReadException;
import io.ringcache.sigv4.Verdict;

/** S3's errors, with the statuses that Amazon gives them. */
public enum S3Error {
  AUTHORIZATION_HEADER_MALFORMED(400, "AuthorizationHeaderMalformed"),
  AUTHORIZATION_QUERY_PARAMETERS_ERROR(400, "AuthorizationQueryParametersError"),
  BAD_REQUEST(400, "BadRequest"),
  INVALID_ARGUMENT(400, "InvalidArgument"),
  INVALID_REQUEST(400, "InvalidRequest"),
  INVALID_URI(400, "InvalidURI"),
  KEY_TOO_LONG(400, "KeyTooLongError"),
  REQUEST_TIMEOUT(400, "RequestTimeout"),
  ACCESS_DENIED(403, "AccessDenied"),
  INVALID_ACCESS_KEY_ID(403, "InvalidAccessKeyId"),
  REQUEST_TIME_TOO_SKEWED(403, "RequestTimeTooSkewed"),
  SIGNATURE_DOES_NOT_MATCH(403, "SignatureDoesNotMatch"),
  NO_SUCH_BUCKET(404, "NoSuchBucket"),
  NO_SUCH_KEY(404, "NoSuchKey"),
  METHOD_NOT_ALLOWED(405, "MethodNotAllowed"),
  PRECONDITION_FAILED(412, "PreconditionFailed"),
  INVALID_PART_NUMBER(416, "InvalidPartNumber"),
  INVALID_RANGE(416, "InvalidRange"),
  INTERNAL_ERROR(500, "InternalError"),
  NOT_IMPLEMENTED(501, "NotImplemented"),
  SERVICE_UNAVAILABLE(503, "ServiceUnavailable"),
  SLOW_DOWN(503, "SlowDown");

  private final int status;
  private final String code;

  S3Error(int status, String code) {
    this.status = status;
    this.code = code;
  }

  public int status() {
    return status;
  }

  public String code() {
    return code;
  }

  /** An object that keeps changing is a 503, which clients retry. A 412 is for their conditions. */
  public static S3Error of(ReadException.Reason reason) {
    return switch (reason) {
      case NOT_FOUND -> NO_SUCH_KEY;
      case NO_SUCH_MOUNT -> NO_SUCH_BUCKET;
      case DENIED -> ACCESS_DENIED;
      case THROTTLED -> SLOW_DOWN;
      case CHANGED, PEER_FAILED -> SERVICE_UNAVAILABLE;
      case UFS_FAILED -> INTERNAL_ERROR;
      case INVALID -> INVALID_ARGUMENT;
    };
  }

  public static S3Error of(Verdict.Code code) {
    return switch (code) {
      case ACCESS_DENIED -> ACCESS_DENIED;
      case AUTHORIZATION_HEADER_MALFORMED -> AUTHORIZATION_HEADER_MALFORMED;
      case AUTHORIZATION_QUERY_PARAMETERS_ERROR -> AUTHORIZATION_QUERY_PARAMETERS_ERROR;
      case INVALID_ACCESS_KEY_ID -> INVALID_ACCESS_KEY_ID;
      case INVALID_ARGUMENT -> INVALID_ARGUMENT;
      case INVALID_REQUEST -> INVALID_REQUEST;
      case REQUEST_TIME_TOO_SKEWED -> REQUEST_TIME_TOO_SKEWED;
      case SIGNATURE_DOES_NOT_MATCH -> SIGNATURE_DOES_NOT_MATCH;
    };
  }

  /** The error's document, which is well-formed whatever the texts hold. */
  public byte[] body(String message, String resource) {
    return new Xml()
        .start("Error")
        .element("Code", code)
        .element("Message", printable(message))
        .element("Resource", printable(resource))
        .finish();
  }

  public Reply reply(String message, String resource) {
    return new Reply(status, body(message, resource));
  }

  private static String printable(String text) {
    return text.replaceAll("[\\p{Cntrl}\\x{fffe}\\x{ffff}]", "?");
  }
}
