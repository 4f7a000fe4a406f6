package io.ringcache.trust;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringcache.config.ConfigException;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * What makes a process a part of the cluster. One secret proves, signs and seals; any others are
 * only accepted, which allows a rotation. Each use has its own derived key, so a proof seen on the
 * network cannot sign or unseal anything.
 *
 * <p>Immutable and safe for any thread. Each call computes an HMAC: on a hot path, keep the proof.
 */
public final class ClusterSecret {
  private static final int MIN_CHARS = 16;
  private static final String HMAC = "HmacSHA256";
  private static final byte SEAL_VERSION = 1;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;
  private static final int SEAL_HEADER_BYTES = 1 + NONCE_BYTES;

  private final List<byte[]> secrets;

  private ClusterSecret(List<byte[]> secrets) {
    this.secrets = secrets;
  }

  /**
   * The secret that the properties give. A single host without one shares a generated one.
   *
   * @throws ConfigException if there is none and the cluster spans hosts
   */
  public static ClusterSecret load(Settings settings) {
    return SecretSource.load(settings);
  }

  /** Whether {@link #load} has a secret to give. */
  public static boolean isIn(Settings settings) {
    return settings.isSingleHost()
        || settings.isSet(Keys.CLUSTER_SECRET)
        || settings.isSet(Keys.CLUSTER_SECRET_FILE);
  }

  public static ClusterSecret of(String current, String... alsoAccepted) {
    List<String> all = Stream.concat(Stream.of(current), Stream.of(alsoAccepted)).toList();
    if (all.stream().anyMatch(secret -> secret.length() < MIN_CHARS)) {
      throw new ConfigException(
          "A cluster secret must have at least %d characters. %s"
              .formatted(MIN_CHARS, SecretSource.HOW_TO_MAKE));
    }
    return new ClusterSecret(all.stream().map(secret -> secret.getBytes(UTF_8)).toList());
  }

  /** Whether any other secret is accepted. */
  public boolean isRotating() {
    return secrets.size() > 1;
  }

  /** A token, in hex, that shows knowledge of the secret for one purpose. */
  public String proof(String purpose) {
    return proofs(purpose).getFirst();
  }

  /** Every proof that {@link #accepts} takes for a purpose, the current secret's first. */
  public List<String> proofs(String purpose) {
    return macs("proof", purpose.getBytes(UTF_8));
  }

  public boolean accepts(String purpose, String proof) {
    return containsInConstantTime(proofs(purpose), proof);
  }

  /** A signature, in hex, that binds content to the name that it is stored under. */
  public String sign(String name, byte[] content) {
    return macs("sign " + name, content).getFirst();
  }

  public boolean verifies(String name, byte[] content, String signature) {
    return containsInConstantTime(macs("sign " + name, content), signature);
  }

  /** Encrypts with AES-256-GCM. The result is a version byte, a nonce, and the ciphertext. */
  public byte[] seal(byte[] plain) {
    byte[] header = new byte[SEAL_HEADER_BYTES];
    new SecureRandom().nextBytes(header);
    header[0] = SEAL_VERSION;
    try {
      byte[] body = cipher(Cipher.ENCRYPT_MODE, secrets.getFirst(), header).doFinal(plain);
      return ByteBuffer.allocate(header.length + body.length).put(header).put(body).array();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("AES-GCM is not available", e);
    }
  }

  /**
   * Reverses {@link #seal}.
   *
   * @throws IllegalArgumentException if the bytes were altered, or sealed with another secret
   */
  public byte[] unseal(byte[] sealed) {
    if (sealed.length < SEAL_HEADER_BYTES + TAG_BYTES || sealed[0] != SEAL_VERSION) {
      throw new IllegalArgumentException("the encrypted value has an unknown format");
    }
    AEADBadTagException mismatch = null;
    for (byte[] secret : secrets) {
      try {
        return cipher(Cipher.DECRYPT_MODE, secret, sealed)
            .doFinal(sealed, SEAL_HEADER_BYTES, sealed.length - SEAL_HEADER_BYTES);
      } catch (AEADBadTagException e) {
        mismatch = e;
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException("AES-GCM is not available", e);
      }
    }
    throw new IllegalArgumentException(
        "the value was encrypted with another cluster secret, or has been altered", mismatch);
  }

  private static Cipher cipher(int mode, byte[] secret, byte[] header)
      throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode,
        new SecretKeySpec(derive(secret, "seal"), "AES"),
        new GCMParameterSpec(TAG_BYTES * Byte.SIZE, header, 1, NONCE_BYTES));
    return cipher;
  }

  private List<String> macs(String use, byte[] content) {
    return secrets.stream()
        .map(secret -> HexFormat.of().formatHex(hmac(derive(secret, use), content)))
        .toList();
  }

  private static byte[] derive(byte[] secret, String use) {
    return hmac(secret, ("ringcache " + use).getBytes(UTF_8));
  }

  private static byte[] hmac(byte[] key, byte[] content) {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(key, HMAC));
      return mac.doFinal(content);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(HMAC + " is not available", e);
    }
  }

  private static boolean containsInConstantTime(List<String> expected, String given) {
    return expected.stream()
        .anyMatch(one -> MessageDigest.isEqual(one.getBytes(UTF_8), given.getBytes(UTF_8)));
  }
}
