package io.ringcache.mount;

import io.ringcache.config.Values;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** The options of an S3 mount. No message here quotes a value, since it may be a credential. */
enum MountOption {
  ACCESS_KEY("s3a.accessKeyId", "aws.accessKeyId", "fs.s3a.access.key"),
  SECRET_KEY("s3a.secretKey", "aws.secretKey", "aws.secretAccessKey", "fs.s3a.secret.key"),
  SESSION_TOKEN("s3a.sessionToken", "aws.sessionToken", "fs.s3a.session.token"),
  ENDPOINT("ringcache.underfs.s3.endpoint", "alluxio.underfs.s3.endpoint", "fs.s3a.endpoint"),
  REGION(
      "ringcache.underfs.s3.region",
      "alluxio.underfs.s3.region",
      "ringcache.underfs.s3.endpoint.region",
      "alluxio.underfs.s3.endpoint.region",
      "fs.s3a.endpoint.region"),
  PATH_STYLE(
      "ringcache.underfs.s3.disable.dns.buckets",
      "alluxio.underfs.s3.disable.dns.buckets",
      "fs.s3a.path.style.access"),
  CA_FILE("ringcache.underfs.s3.ca.file"),
  ANONYMOUS("ringcache.underfs.s3.anonymous"),
  /** Alluxio's mounts often set it. It has no effect, since objects have no owners here. */
  INHERIT_ACL("ringcache.underfs.s3.inherit.acl", "alluxio.underfs.s3.inherit.acl");

  private final String key;

  @SuppressWarnings("ImmutableEnumChecker") // The list cannot be modified.
  private final List<String> aliases;

  MountOption(String key, String... aliases) {
    this.key = key;
    this.aliases = List.of(aliases);
  }

  String key() {
    return key;
  }

  boolean isCredential() {
    return this == ACCESS_KEY || this == SECRET_KEY || this == SESSION_TOKEN;
  }

  static MountOption named(String name) {
    MountOption nearest =
        Arrays.stream(values())
            .min(Comparator.comparingInt(option -> option.distanceTo(name)))
            .orElseThrow();
    if (nearest.distanceTo(name) > 0) {
      throw new IllegalArgumentException(
          "unknown mount option " + Values.quote(name) + "; did you mean " + nearest.key + "?");
    }
    return nearest;
  }

  private int distanceTo(String name) {
    String typed = name.strip().toLowerCase(Locale.ROOT);
    return Stream.concat(Stream.of(key), aliases.stream())
        .map(spelling -> spelling.toLowerCase(Locale.ROOT))
        .mapToInt(
            spelling ->
                spelling.endsWith("." + typed)
                    ? 1
                    : LevenshteinDistance.getDefaultInstance().apply(typed, spelling))
        .min()
        .orElseThrow();
  }

  String canonical(String typed) {
    String value = typed.strip();
    if (value.isEmpty()) {
      throw refusal("is empty");
    }
    return switch (this) {
      case ACCESS_KEY, SESSION_TOKEN -> matching(value, "[!-~]+", "must be printable ASCII");
      case SECRET_KEY -> value;
      case CA_FILE -> matching(value, "/\\P{Cntrl}+", "must be an absolute path");
      case ENDPOINT -> endpoint(value);
      case REGION -> matching(value, "[\\w-]+", "must be a region's name, such as us-east-1");
      case PATH_STYLE, ANONYMOUS, INHERIT_ACL ->
          matching(value.toLowerCase(Locale.ROOT), "true|false", "must be true or false");
    };
  }

  private String matching(String value, String pattern, String rule) {
    if (!value.matches(pattern)) {
      throw refusal(rule);
    }
    return value;
  }

  /** The endpoint is part of each object's location, so its spellings must come out the same. */
  private String endpoint(String value) {
    String rule = "must be a URL such as https://host:9000, without a user or a query";
    URI uri;
    try {
      uri = new URI(value.contains("://") ? value : "https://" + value);
    } catch (URISyntaxException e) {
      throw refusal(rule);
    }
    String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
    if (!scheme.matches("https?")
        || uri.getHost() == null
        || uri.getPort() > 0xffff
        || uri.getRawUserInfo() != null
        || uri.getRawQuery() != null
        || uri.getRawFragment() != null) {
      throw refusal(rule);
    }
    boolean usualPort = uri.getPort() < 0 || uri.getPort() == (scheme.equals("http") ? 80 : 443);
    return scheme
        + "://"
        + uri.getHost().toLowerCase(Locale.ROOT)
        + (usualPort ? "" : ":" + uri.getPort())
        + uri.getRawPath().replaceFirst("/+$", "");
  }

  private IllegalArgumentException refusal(String rule) {
    return new IllegalArgumentException("the mount option " + key + " " + rule);
  }
}
