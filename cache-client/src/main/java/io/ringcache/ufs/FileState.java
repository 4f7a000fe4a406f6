package io.ringcache.ufs;

import com.dynatrace.hash4j.hashing.Hashing;
import io.ringcache.object.ObjectInfo;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;

/**
 * What one {@code lstat} says of a file, folder or link. Two equal states mean the same content,
 * provided that the clock tick of the change was over before the content was read.
 *
 * @param identity the device and inode
 */
record FileState(Kind kind, long size, Instant modified, Instant changed, Object identity) {
  enum Kind {
    FILE,
    FOLDER,
    LINK,
    OTHER
  }

  private static final int TYPE_BITS = 0xf000;
  private static final Duration CACHEABLE_AGE = Duration.ofSeconds(2);

  /** Twice the longest period of the clock with which Linux stamps files. */
  private static final Duration FINE_TICK = Duration.ofMillis(20);

  private static final Duration WHOLE_SECOND_TICK = FINE_TICK.plusSeconds(1);

  static FileState of(Path path) throws IOException {
    Map<String, Object> stat =
        Files.readAttributes(
            path, "unix:mode,size,lastModifiedTime,ctime,fileKey", LinkOption.NOFOLLOW_LINKS);
    Kind kind =
        switch ((Integer) field(stat, "mode") & TYPE_BITS) {
          case 0x8000 -> Kind.FILE;
          case 0x4000 -> Kind.FOLDER;
          case 0xa000 -> Kind.LINK;
          default -> Kind.OTHER;
        };
    return new FileState(
        kind,
        (Long) field(stat, "size"),
        ((FileTime) field(stat, "lastModifiedTime")).toInstant(),
        ((FileTime) field(stat, "ctime")).toInstant(),
        field(stat, "fileKey"));
  }

  private static Object field(Map<String, Object> stat, String name) {
    return Objects.requireNonNull(stat.get(name), name);
  }

  /**
   * The inode is left out, because hosts that share a file system need not agree on it.
   *
   * @param linkTarget where links led the key, or empty: files written together can have equal
   *     sizes and timestamps, and a link may be turned from one to another
   */
  String etag(String linkTarget) {
    long hash =
        Hashing.xxh3_64()
            .hashStream()
            .putLong(size)
            .putLong(modified.getEpochSecond())
            .putInt(modified.getNano())
            .putLong(changed.getEpochSecond())
            .putInt(changed.getNano())
            .putString(linkTarget)
            .getAsLong();
    // Clients take an ETag without a dash for an MD5, and check it.
    return HexFormat.of().toHexDigits(hash) + "-1";
  }

  ObjectInfo toInfo(String linkTarget, Instant now) {
    boolean cacheable = !changed.plus(CACHEABLE_AGE).isAfter(now);
    return new ObjectInfo(size, etag(linkTarget), modified, Map.of(), cacheable);
  }

  /** Whether any further change must move the timestamp. */
  boolean isSettled(Instant now) {
    return !changed.plus(tick()).isAfter(now);
  }

  private Duration tick() {
    return changed.get(ChronoField.NANO_OF_SECOND) == 0 ? WHOLE_SECOND_TICK : FINE_TICK;
  }

  /** Waits until this state is settled. Returns whether it had to wait. */
  boolean awaitEndOfTick(Instant now) throws InterruptedIOException {
    if (isSettled(now)) {
      return false;
    }
    // A file server's clock may be ahead of ours; one whole tick is enough whatever it shows.
    Duration left = changed.isAfter(now) ? tick() : Duration.between(now, changed.plus(tick()));
    try {
      Thread.sleep(left);
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }
}
