package io.ringcache.sigv4;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The key that a secret yields for one day and region. It costs four HMACs, so it is kept. */
final class SigningKey {
  static final String SCOPE_END = "/s3/aws4_request";

  private static final String HMAC = "HmacSHA256";

  private final String scope;

  /** Only ever cloned, which any thread may do, and which is faster than a provider lookup. */
  private final Mac prototype;

  /** The scope is {@code DAY/REGION/s3/aws4_request}. */
  SigningKey(String secret, String scope) {
    this.scope = scope;
    byte[] key = ("AWS4" + secret).getBytes(UTF_8);
    for (String part : scope.split("/", -1)) {
      key = keyed(key).doFinal(part.getBytes(UTF_8));
    }
    prototype = keyed(key);
  }

  String scope() {
    return scope;
  }

  /** The signature, in hex. */
  String sign(String timestamp, String canonicalRequest) {
    try {
      Mac mac = (Mac) prototype.clone();
      return HexFormat.of()
          .formatHex(mac.doFinal(Canonical.stringToSign(timestamp, scope, canonicalRequest)));
    } catch (CloneNotSupportedException e) {
      throw new IllegalStateException(HMAC + " cannot be cloned", e);
    }
  }

  private static Mac keyed(byte[] key) {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(key, HMAC));
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(HMAC + " is not available", e);
    }
  }
}
