package io.ringcache.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Locale;

/** A header's name, in the forms that reading and writing heads need. */
public final class HeaderName {
  public static final HeaderName CACHE_CONTROL = new HeaderName("Cache-Control");
  public static final HeaderName CONNECTION = new HeaderName("Connection");
  public static final HeaderName CONTENT_LENGTH = new HeaderName("Content-Length");
  public static final HeaderName CONTENT_RANGE = new HeaderName("Content-Range");
  public static final HeaderName CONTENT_TYPE = new HeaderName("Content-Type");
  public static final HeaderName DATE = new HeaderName("Date");
  public static final HeaderName ETAG = new HeaderName("ETag");
  public static final HeaderName HOST = new HeaderName("Host");
  public static final HeaderName IF_MATCH = new HeaderName("If-Match");
  public static final HeaderName IF_MODIFIED_SINCE = new HeaderName("If-Modified-Since");
  public static final HeaderName IF_NONE_MATCH = new HeaderName("If-None-Match");
  public static final HeaderName IF_RANGE = new HeaderName("If-Range");
  public static final HeaderName IF_UNMODIFIED_SINCE = new HeaderName("If-Unmodified-Since");
  public static final HeaderName LAST_MODIFIED = new HeaderName("Last-Modified");
  public static final HeaderName RANGE = new HeaderName("Range");
  public static final HeaderName TRANSFER_ENCODING = new HeaderName("Transfer-Encoding");
  public static final HeaderName X_CACHE = new HeaderName("X-Cache");

  final byte[] lowerCase;
  final byte[] linePrefix;

  public HeaderName(String name) {
    lowerCase = name.toLowerCase(Locale.ROOT).getBytes(ISO_8859_1);
    linePrefix = (name + ": ").getBytes(ISO_8859_1);
  }
}
