package io.ringcache.s3;

import io.ringcache.http.UriPaths;
import io.ringcache.mount.Mount;
import io.ringcache.object.ListQuery;
import io.ringcache.object.Listing;
import io.ringcache.object.ReadException;
import io.ringcache.ufs.Utf8Order;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Stream;

/** One ListObjects or ListObjectsV2 request. */
final class ObjectListing {
  private static final int MAX_KEYS = 1000;

  /** Whole seconds, so that a listing agrees with the Last-Modified header. */
  private static final DateTimeFormatter TIMESTAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss'.000Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private final Mount mount;
  private final Query query;
  private final boolean version2;
  private final boolean urlEncoded;
  private final int maxKeys;

  ObjectListing(Mount mount, Query query) throws Refusal {
    this.mount = mount;
    this.query = query;
    version2 = query.number("list-type", 1, 2, 1) == 2;
    maxKeys = query.number("max-keys", 0, Integer.MAX_VALUE, MAX_KEYS);
    urlEncoded = !query.text("encoding-type").isEmpty();
    if (urlEncoded && !query.text("encoding-type").equalsIgnoreCase("url")) {
      throw new Refusal(S3Error.INVALID_ARGUMENT, "encoding-type must be url.");
    }
  }

  static String timestamp(Instant time) {
    return TIMESTAMP.format(time);
  }

  byte[] read() throws ReadException {
    String prefix = query.text("prefix");
    String delimiter = query.text("delimiter");
    Listing page =
        mount
            .ufs()
            .list(
                new ListQuery(
                    prefix,
                    delimiter,
                    query.text(version2 ? "start-after" : "marker"),
                    version2 ? query.text("continuation-token") : "",
                    Math.min(maxKeys, MAX_KEYS)));

    Xml xml = Xml.result("ListBucketResult");
    xml.element("Name", mount.name()).element("Prefix", encoded(prefix));
    if (version2) {
      writeTokens(xml, page);
    } else {
      writeMarkers(xml, page);
    }
    xml.element("MaxKeys", maxKeys);
    if (!delimiter.isEmpty()) {
      xml.element("Delimiter", encoded(delimiter));
    }
    if (urlEncoded) {
      xml.element("EncodingType", "url");
    }
    xml.element("IsTruncated", page.nextToken() != null);
    page.objects().forEach(object -> writeObject(xml, object));
    for (String common : page.prefixes()) {
      xml.start("CommonPrefixes").element("Prefix", encoded(common)).end();
    }
    return xml.finish();
  }

  private void writeTokens(Xml xml, Listing page) {
    if (query.has("start-after")) {
      xml.element("StartAfter", encoded(query.text("start-after")));
    }
    if (query.has("continuation-token")) {
      xml.element("ContinuationToken", query.text("continuation-token"));
    }
    if (page.nextToken() != null) {
      xml.element("NextContinuationToken", page.nextToken());
    }
    xml.element("KeyCount", page.objects().size() + page.prefixes().size());
  }

  /** Without a delimiter there is no NextMarker: clients go on from the last key. */
  private void writeMarkers(Xml xml, Listing page) {
    xml.element("Marker", encoded(query.text("marker")));
    if (page.nextToken() != null && !query.text("delimiter").isEmpty()) {
      Stream.concat(page.objects().stream().map(Listing.Entry::key), page.prefixes().stream())
          .max(Utf8Order::compare)
          .ifPresent(last -> xml.element("NextMarker", encoded(last)));
    }
  }

  private void writeObject(Xml xml, Listing.Entry object) {
    xml.start("Contents")
        .element("Key", encoded(object.key()))
        .element("LastModified", timestamp(object.lastModified()))
        .element("ETag", '"' + object.etag() + '"')
        .element("Size", object.size());
    if (!version2 || query.text("fetch-owner").equalsIgnoreCase("true")) {
      xml.owner();
    }
    xml.element("StorageClass", "STANDARD").end();
  }

  private String encoded(String key) {
    return urlEncoded ? UriPaths.encode(key) : key;
  }
}
