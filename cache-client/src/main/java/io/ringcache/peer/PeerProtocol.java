package io.ringcache.peer;

import io.netty.handler.codec.DateFormatter;
import io.ringcache.http.HeadReader;
import io.ringcache.http.HeadWriter;
import io.ringcache.http.HeaderName;
import io.ringcache.http.MalformedHttpException;
import io.ringcache.http.UriPaths;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.routing.Leg;
import io.ringcache.routing.Snapshot;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What workers add to S3's protocol, for both of its sides.
 *
 * <p>A leg is a GetObject or HeadObject. When it carries {@link #PROOF}, the receiver serves it
 * itself and never forwards it, trusts its pin, and may answer with only the start of the range, so
 * that a response is all hit or all miss.
 */
public final class PeerProtocol {
  /** Names this version of the protocol: a worker that speaks another refuses the proof. */
  public static final String PROOF_PURPOSE = "peer-data-v1";

  /** Answers at once, to anyone. No bucket's name starts with an underscore. */
  public static final String PING_PATH = "/_ringcache/ping";

  /** Request: shows that the sender knows the cluster's secret. */
  public static final HeaderName PROOF = new HeaderName("X-Ringcache-Proof");

  /** Request: where the sender's mount points, which the receiver's must too. */
  public static final HeaderName MOUNT = new HeaderName("X-Ringcache-Mount");

  /** Request: fetch the start of the range and send nothing. */
  public static final HeaderName PREFETCH = new HeaderName("X-Ringcache-Prefetch");

  /** Request: the size of the version that {@code If-Match} names. */
  private static final HeaderName SIZE = new HeaderName("X-Ringcache-Size");

  /** Both: the version must not be cached. */
  private static final HeaderName UNSETTLED = new HeaderName("X-Ringcache-Unsettled");

  /** Response: nanoseconds since the UFS was asked for the version. */
  private static final HeaderName AGE = new HeaderName("X-Ringcache-Age");

  /** Response: a failure's reason and message, which a HEAD has no body for. */
  private static final HeaderName ERROR = new HeaderName("X-Ringcache-Error");

  /** Response: the fingerprint of the ring as the worker sees it. */
  public static final HeaderName RING = new HeaderName("X-Ringcache-Ring");

  private static final int MAX_MESSAGE_CHARS = 500;

  /** Headers about the response; any other is about the object. */
  private static final Set<String> FRAMING =
      Set.of(
          "accept-ranges",
          "connection",
          "content-length",
          "content-range",
          "date",
          "etag",
          "last-modified",
          "x-cache");

  private PeerProtocol() {}

  /** Writes what only a worker may say about a leg. */
  static void writeWorkerHeaders(HeadWriter head, Leg leg) {
    head.header(MOUNT, Long.toHexString(leg.object().mount().fingerprint()));
    Snapshot pin = leg.pin();
    if (pin != null) {
      head.header(SIZE, pin.info().size());
      writeUnsettled(head, pin.info());
    }
  }

  /** The version that another worker's request is pinned to, if any. */
  public static @Nullable ObjectInfo readPin(HeadReader request) throws MalformedHttpException {
    String size = request.get(SIZE);
    if (size == null) {
      return null;
    }
    String etag = unquote(request.get(HeaderName.IF_MATCH));
    return new ObjectInfo(number(size), etag, Instant.EPOCH, Map.of(), !request.has(UNSETTLED));
  }

  /** Writes the headers that describe a version to any reader. */
  public static void writeObjectHeaders(
      HeadWriter head, ObjectInfo info, Map<String, String> headers) {
    writeValidators(head, info);
    head.header("Accept-Ranges", "bytes");
    headers.forEach(head::header);
    if (!headers.containsKey("content-type")) {
      head.header(HeaderName.CONTENT_TYPE, "application/octet-stream");
    }
  }

  public static void writeValidators(HeadWriter head, ObjectInfo info) {
    head.quotedHeader(HeaderName.ETAG, info.etag());
    head.header(HeaderName.LAST_MODIFIED, DateFormatter.format(Date.from(info.lastModified())));
  }

  /** Writes what another worker needs, beyond that, to keep the version. */
  public static void writeFreshness(HeadWriter head, Snapshot snapshot) {
    head.header(AGE, Math.max(0, System.nanoTime() - snapshot.checkedAtNanos()));
    writeUnsettled(head, snapshot.info());
  }

  private static void writeUnsettled(HeadWriter head, ObjectInfo info) {
    if (!info.cacheable()) {
      head.header(UNSETTLED, 1);
    }
  }

  /** The version that a response describes, aged from when its request was sent. */
  static Snapshot readSnapshot(HeadReader response, Leg leg, long size, long sentAtNanos)
      throws MalformedHttpException {
    String modified = response.get(HeaderName.LAST_MODIFIED);
    Date lastModified = modified == null ? null : DateFormatter.parseHttpDate(modified);
    if (lastModified == null) {
      throw new MalformedHttpException("There is no valid Last-Modified.");
    }
    Map<String, String> headers = new HashMap<>();
    response.forEach(
        (name, value) -> {
          if (!FRAMING.contains(name) && !name.startsWith("x-ringcache-")) {
            headers.put(name, value);
          }
        });
    String etag = unquote(response.get(HeaderName.ETAG));
    String age = response.get(AGE);
    return new Snapshot(
        leg.object(),
        new ObjectInfo(size, etag, lastModified.toInstant(), headers, !response.has(UNSETTLED)),
        sentAtNanos - (age == null ? 0 : number(age)));
  }

  public static void writeFailure(HeadWriter head, ReadException failure) {
    String message = String.valueOf(failure.getMessage());
    String shortened = message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS));
    head.header(ERROR, failure.reason().name() + " " + UriPaths.encode(shortened));
  }

  /** The failure that a response reports, if it is in our words. */
  static @Nullable ReadException readFailure(HeadReader response) throws MalformedHttpException {
    String error = response.get(ERROR);
    for (Reason reason : Reason.values()) {
      if (error != null && error.startsWith(reason.name() + " ")) {
        String message = error.substring(reason.name().length() + 1);
        return new ReadException(reason, UriPaths.decode(message));
      }
    }
    return null;
  }

  static String unquote(@Nullable String etag) throws MalformedHttpException {
    if (etag == null || etag.length() < 2 || !etag.startsWith("\"") || !etag.endsWith("\"")) {
      throw new MalformedHttpException("There is no quoted ETag.");
    }
    return etag.substring(1, etag.length() - 1);
  }

  static long number(@Nullable String text) throws MalformedHttpException {
    try {
      long value = Long.parseLong(String.valueOf(text));
      if (value >= 0) {
        return value;
      }
    } catch (NumberFormatException e) {
      // Reported below, like a negative one.
    }
    throw new MalformedHttpException("A length or an offset is missing or is not a number.");
  }
}
