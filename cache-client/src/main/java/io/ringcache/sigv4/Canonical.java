package io.ringcache.sigv4;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.ringcache.http.MalformedHttpException;
import io.ringcache.http.QueryParameter;
import io.ringcache.http.UriPaths;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** The one form of a request that both sides sign. */
final class Canonical {
  static final String ALGORITHM = "AWS4-HMAC-SHA256";
  static final String UNSIGNED_PAYLOAD = "UNSIGNED-PAYLOAD";
  static final String DATE_HEADER = "x-amz-date";
  static final String PAYLOAD_HEADER = "x-amz-content-sha256";
  static final String SIGNATURE_PARAMETER = "X-Amz-Signature";
  static final DateTimeFormatter TIMESTAMP =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC)
          .withResolverStyle(ResolverStyle.STRICT);

  private static final int DAY_CHARS = 8;

  // Far above any request that names each of its headers once.
  private static final int MAX_SIGNED_HEADERS = 256;
  private static final int MAX_CHARS = 128 * 1024;

  private Canonical() {}

  /** The date with which the scope of a signature made at this time must start. */
  static String day(String timestamp) {
    return timestamp.substring(0, DAY_CHARS);
  }

  /**
   * The path is decoded and encoded again, as Amazon does it: the Java SDK signs {@code //} but
   * sends {@code /%2F}. It is never normalised.
   *
   * @param signedHeaders lower-case names, separated by semicolons
   */
  static String request(
      String method,
      String rawPath,
      List<QueryParameter> query,
      String signedHeaders,
      Function<String, @Nullable String> header,
      String payloadHash)
      throws MalformedHttpException {
    StringBuilder text = new StringBuilder(512);
    text.append(method).append('\n');
    text.append(UriPaths.encode(UriPaths.decode(rawPath))).append('\n');
    text.append(query.isEmpty() ? "" : sorted(query)).append('\n');
    String[] names = signedHeaders.split(";", -1);
    for (String name : names) {
      if (names.length > MAX_SIGNED_HEADERS || text.length() > MAX_CHARS) {
        throw new MalformedHttpException("SignedHeaders names headers over and over.");
      }
      String value = Objects.requireNonNullElse(header.apply(name), "").trim();
      boolean spaced = value.contains("  ") || value.indexOf('\t') >= 0;
      text.append(name).append(':');
      text.append(spaced ? value.replaceAll("[ \t]+", " ") : value).append('\n');
    }
    return text.append('\n').append(signedHeaders).append('\n').append(payloadHash).toString();
  }

  private static String sorted(List<QueryParameter> query) {
    return query.stream()
        .filter(parameter -> !parameter.name().equals(SIGNATURE_PARAMETER))
        .map(
            parameter ->
                new QueryParameter(
                    SdkHttpUtils.urlEncode(parameter.name()),
                    SdkHttpUtils.urlEncode(parameter.value())))
        .sorted(Comparator.comparing(QueryParameter::name).thenComparing(QueryParameter::value))
        .map(parameter -> parameter.name() + "=" + parameter.value())
        .collect(Collectors.joining("&"));
  }

  /** Header values hold one char for each byte that was sent, hence ISO 8859-1. */
  static byte[] stringToSign(String timestamp, String scope, String request) {
    byte[] hash;
    try {
      hash = MessageDigest.getInstance("SHA-256").digest(request.getBytes(ISO_8859_1));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("SHA-256 is not available", e);
    }
    return String.join("\n", ALGORITHM, timestamp, scope, HexFormat.of().formatHex(hash))
        .getBytes(ISO_8859_1);
  }
}
