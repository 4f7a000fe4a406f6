package io.ringcache.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.ringcache.http.UriPaths;
import io.ringcache.mount.MountedKey;
import io.ringcache.object.ListQuery;
import io.ringcache.object.Listing;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.peer.PeerDocument;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import software.amazon.awssdk.protocols.query.unmarshall.XmlDomParser;
import software.amazon.awssdk.protocols.query.unmarshall.XmlElement;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** Where a worker serves each document that a client needs, and how to read it. */
final class Documents {
  static final String RING = "/_ringcache/cluster";
  static final String MOUNTS = "/_ringcache/mounts";

  private static final ObjectMapper JSON = new ObjectMapper();

  /** What one worker holds of an object's current version, in the stripes that it owns. */
  record Held(long size, long cachedBytes) {}

  private Documents() {}

  /** The worker holds this request until its ring has another fingerprint, for at most 30 s. */
  static String ringAfter(long fingerprint) {
    return RING + "?after=" + Long.toHexString(fingerprint);
  }

  static String held(MountedKey object) {
    return "/_ringcache/cached" + UriPaths.encode(object.path());
  }

  static Held parseHeld(byte[] body) {
    try {
      JsonNode json = JSON.readTree(body);
      return new Held(json.required("size").asLong(), json.required("cachedBytes").asLong());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String listing(String mount, ListQuery query) {
    return ("/" + mount + "?list-type=2&encoding-type=url&max-keys=" + query.maxKeys())
        + parameter("prefix", query.prefix())
        + parameter("delimiter", query.delimiter())
        + parameter("continuation-token", query.continuationToken());
  }

  private static String parameter(String name, String value) {
    return value.isEmpty() ? "" : "&" + name + "=" + SdkHttpUtils.urlEncode(value);
  }

  static Listing parseListing(byte[] body) {
    XmlElement page = xml(body);
    List<Listing.Entry> objects =
        page.getElementsByName("Contents").stream()
            .map(
                object ->
                    new Listing.Entry(
                        URLDecoder.decode(text(object, "Key"), UTF_8),
                        Long.parseLong(text(object, "Size")),
                        text(object, "ETag").replace("\"", ""),
                        Instant.parse(text(object, "LastModified"))))
            .toList();
    List<String> prefixes =
        page.getElementsByName("CommonPrefixes").stream()
            .map(common -> URLDecoder.decode(text(common, "Prefix"), UTF_8))
            .toList();
    boolean truncated = text(page, "IsTruncated").equals("true");
    return new Listing(objects, prefixes, truncated ? text(page, "NextContinuationToken") : null);
  }

  /** A response that no worker would give counts as that of a worker that cannot be reached. */
  static <T> T parse(Address worker, PeerDocument.Response response, Function<byte[], T> parser)
      throws ReadException {
    ReadException reported = response.failure();
    if (reported != null) {
      throw reported;
    }
    try {
      if (response.status() == 200) {
        return parser.apply(response.body());
      }
      XmlElement error = xml(response.body());
      String code = text(error, "Code");
      throw new ReadException(
          reason(response.status(), code), text(error, "Message") + " (" + code + ")");
    } catch (RuntimeException e) {
      throw new ReadException(
          Reason.PEER_FAILED,
          "%s does not answer as the data port of a worker of this release does (status %d)"
              .formatted(worker, response.status()),
          e);
    }
  }

  private static Reason reason(int status, String code) {
    return switch (code) {
      case "NoSuchKey" -> Reason.NOT_FOUND;
      case "NoSuchBucket" -> Reason.NO_SUCH_MOUNT;
      case "SlowDown" -> Reason.THROTTLED;
      case "ServiceUnavailable" -> Reason.PEER_FAILED;
      default -> status == 403 ? Reason.DENIED : status < 500 ? Reason.INVALID : Reason.UFS_FAILED;
    };
  }

  private static XmlElement xml(byte[] body) {
    return XmlDomParser.parse(new ByteArrayInputStream(body));
  }

  private static String text(XmlElement parent, String name) {
    return parent.getOptionalElementByName(name).orElseThrow().textContent();
  }
}
