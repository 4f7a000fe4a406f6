package io.ringcache.ufs;

import io.ringcache.object.ByteRange;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import java.time.Instant;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.http.conn.ConnectionPoolTimeoutException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Response;

/** Checks what an S3 server answered against what it was asked, and says what its errors mean. */
final class S3Answers {
  private static final Pattern CONTENT_RANGE =
      Pattern.compile("bytes (\\d{1,18})-(\\d{1,18})/(\\d{1,18})");
  private static final Pattern STRONG_ETAG = Pattern.compile("\"?([!#-~]{1,256})\"?");
  private static final Pattern ERROR_CODE = Pattern.compile("[\\w. -]{1,64}");

  private S3Answers() {}

  static ObjectInfo infoOf(String key, HeadObjectResponse head) throws ReadException {
    return info(key, head, head.contentLength(), head.eTag(), head.lastModified());
  }

  /** Fails unless the body is exactly the part of {@code asked} that the object has. */
  static ObjectInfo infoOf(String key, GetObjectResponse get, ByteRange asked)
      throws ReadException {
    Long length = get.contentLength();
    if (get.contentRange() == null) {
      ObjectInfo info = info(key, get, length, get.eTag(), get.lastModified());
      boolean wholeWasAsked = asked.before(info.size()).length() == info.size();
      if (get.sdkHttpResponse().statusCode() != 200 || !wholeWasAsked) {
        throw wrong(key, "ignored the range " + asked.toHeader());
      }
      return info;
    }
    Matcher sent = CONTENT_RANGE.matcher(get.contentRange());
    if (!sent.matches()) {
      throw wrong(key, "sent a malformed Content-Range");
    }
    long size = Long.parseLong(sent.group(3));
    ByteRange expected = asked.before(size);
    if (Long.parseLong(sent.group(1)) != expected.start()
        || Long.parseLong(sent.group(2)) != expected.end() - 1
        || (length != null && length != expected.length())) {
      throw wrong(
          key, "answered " + asked.toHeader() + " with " + sent.group() + " in " + length + " B");
    }
    return info(key, get, size, get.eTag(), get.lastModified());
  }

  private static ObjectInfo info(
      String key,
      S3Response response,
      @Nullable Long size,
      @Nullable String etagHeader,
      @Nullable Instant modified)
      throws ReadException {
    String etag = etag(etagHeader);
    if (etag.isEmpty()) {
      throw wrong(key, "gave no strong ETag, so its versions cannot be told apart");
    }
    if (size == null || size < 0) {
      throw wrong(key, "did not give the object's size");
    }
    return new ObjectInfo(
        size,
        etag,
        Objects.requireNonNullElse(modified, Instant.EPOCH),
        SafeHeaders.ofObject(response.sdkHttpResponse().headers()),
        true);
  }

  /** Without its quotes; empty if it is missing, weak, or not fit for a header. */
  static String etag(@Nullable String text) {
    Matcher strong = STRONG_ETAG.matcher(Objects.requireNonNullElse(text, ""));
    return strong.matches() ? strong.group(1) : "";
  }

  static ReadException wrong(String key, String what) {
    return new ReadException(Reason.UFS_FAILED, "asked for '" + key + "', the UFS " + what);
  }

  static int status(RuntimeException failure) {
    return failure instanceof AwsServiceException refusal ? refusal.statusCode() : 0;
  }

  static String code(RuntimeException failure) {
    String code =
        failure instanceof AwsServiceException refusal && refusal.awsErrorDetails() != null
            ? refusal.awsErrorDetails().errorCode()
            : null;
    return code != null && ERROR_CODE.matcher(code).matches() ? code : "";
  }

  /** Never NOT_FOUND. The server's own message is left out, since it may quote credentials. */
  static ReadException failure(S3Source source, RuntimeException failure) {
    int status = status(failure);
    if (status == 0) {
      boolean poolIsFull = failure.getCause() instanceof ConnectionPoolTimeoutException;
      String message = String.valueOf(failure.getMessage());
      return new ReadException(
          poolIsFull ? Reason.THROTTLED : Failures.blame(failure),
          message.startsWith("Unable to load credentials")
              ? "no credentials for "
                  + source
                  + "; give the mount s3a.accessKeyId and s3a.secretKey"
              : "cannot read " + source + ": " + message,
          failure);
    }
    Reason reason =
        switch (status) {
          case 401, 403 -> Reason.DENIED;
          case 429, 503 -> Reason.THROTTLED;
          default -> Reason.UFS_FAILED;
        };
    return new ReadException(
        reason, (source + " answered " + status + " " + code(failure)).strip());
  }
}
