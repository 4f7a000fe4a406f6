package io.ringcache.pagestore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** One version of one object. Its digests are computed once, so callers should keep it. */
public final class StoredObject {
  private final String location;
  private final String etag;
  private final long size;
  private final long locationHash;
  private final long identityHigh;
  private final long identityLow;

  private StoredObject(String location, String etag, long size) {
    this.location = location;
    this.etag = etag;
    this.size = size;
    byte[] locationBytes = location.getBytes(UTF_8);
    MessageDigest sha256 = sha256();
    sha256.update(ByteBuffer.allocate(12).putLong(size).putInt(locationBytes.length).array());
    sha256.update(locationBytes);
    ByteBuffer digest = ByteBuffer.wrap(sha256.digest(etag.getBytes(UTF_8)));
    identityHigh = digest.getLong();
    identityLow = digest.getLong();
    locationHash = Xxh3.of(locationBytes);
  }

  public static StoredObject of(String location, String etag, long size) {
    if (size < 0) {
      throw new IllegalArgumentException("negative object size: " + size);
    }
    return new StoredObject(location, etag, size);
  }

  public String location() {
    return location;
  }

  public String etag() {
    return etag;
  }

  public long size() {
    return size;
  }

  PageKey key(long offset) {
    return new PageKey(PageKey.slotHash(locationHash, offset), identityHigh, identityLow);
  }

  @Override
  public String toString() {
    return location + " (" + etag + ", " + size + " bytes)";
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java platform has SHA-256", e);
    }
  }
}
