package io.ringcache.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** Percent-encoding of paths. A plus is a plus, and no segment is ever collapsed. */
public final class UriPaths {
  private UriPaths() {}

  public static String encode(String path) {
    for (int i = 0; i < path.length(); i++) {
      if (!isUnreserved(path.charAt(i))) {
        return SdkHttpUtils.urlEncodeIgnoreSlashes(path);
      }
    }
    return path;
  }

  /** Decodes a path as it came off the wire, one character to a byte. */
  public static String decode(String raw) throws MalformedHttpException {
    for (int i = 0; i < raw.length(); i++) {
      char c = raw.charAt(i);
      if (c == '%' || c > 0x7f) {
        return unescape(raw);
      }
    }
    return raw;
  }

  private static String unescape(String raw) throws MalformedHttpException {
    ByteBuffer bytes = ByteBuffer.allocate(raw.length());
    try {
      for (int i = 0; i < raw.length(); ) {
        boolean escaped = raw.charAt(i) == '%';
        bytes.put((byte) (escaped ? HexFormat.fromHexDigits(raw, i + 1, i + 3) : raw.charAt(i)));
        i += escaped ? 3 : 1;
      }
      return UTF_8.newDecoder().decode(bytes.flip()).toString();
    } catch (IllegalArgumentException | IndexOutOfBoundsException | CharacterCodingException e) {
      throw new MalformedHttpException("The path is not percent-encoded UTF-8.");
    }
  }

  private static boolean isUnreserved(char c) {
    return (c >= 'a' && c <= 'z')
        || (c >= '-' && c <= '9')
        || (c >= 'A' && c <= 'Z')
        || c == '_'
        || c == '~';
  }
}
