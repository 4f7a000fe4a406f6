package io.ringcache.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;

/** One page of a ListObjectsV2 of generated objects, with URL-encoded keys. */
final class BucketListing {
  private BucketListing() {}

  static String xml(NavigableMap<String, Content> objects, String rawQuery) {
    Map<String, String> query = new HashMap<>();
    for (String pair : (rawQuery == null ? "" : rawQuery).split("&", -1)) {
      String[] parts = pair.split("=", 2);
      query.put(parts[0], parts.length < 2 ? "" : URLDecoder.decode(parts[1], UTF_8));
    }
    String prefix = query.getOrDefault("prefix", "");
    String delimiter = query.getOrDefault("delimiter", "");
    String token = URLDecoder.decode(query.getOrDefault("continuation-token", ""), UTF_8);
    String last = token.isEmpty() ? query.getOrDefault("start-after", "") : token;
    int room = Math.min(1000, Integer.parseInt(query.getOrDefault("max-keys", "1000")));
    StringBuilder items = new StringBuilder();
    String end = "<IsTruncated>false</IsTruncated>";
    for (var object : objects.tailMap(last.compareTo(prefix) > 0 ? last : prefix).entrySet()) {
      String key = object.getKey();
      if (!key.startsWith(prefix)) {
        break;
      }
      int cut = delimiter.isEmpty() ? -1 : key.indexOf(delimiter, prefix.length());
      String item = cut < 0 ? key : key.substring(0, cut + delimiter.length());
      if (item.compareTo(last) <= 0) {
        continue;
      }
      if (room-- == 0) {
        end = "<IsTruncated>true</IsTruncated>" + tag("NextContinuationToken", encode(last));
        break;
      }
      last = item;
      items.append(
          cut < 0
              ? contents(key, object.getValue())
              : tag("CommonPrefixes", tag("Prefix", encode(item))));
    }
    return tag("ListBucketResult", tag("EncodingType", "url") + end + items);
  }

  private static String contents(String key, Content content) {
    return tag(
        "Contents",
        tag("Key", encode(key))
            + tag("LastModified", "2020-01-01T00:00:00.000Z")
            + tag("ETag", '"' + CountingS3.etag(content) + '"')
            + tag("Size", Long.toString(content.size())));
  }

  private static String encode(String key) {
    return URLEncoder.encode(key, UTF_8);
  }

  private static String tag(String name, String content) {
    return "<" + name + ">" + content + "</" + name + ">";
  }
}
