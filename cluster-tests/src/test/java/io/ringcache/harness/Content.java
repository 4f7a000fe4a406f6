package io.ringcache.harness;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Bytes that follow from a seed and their position, so that no object need be kept anywhere. */
public record Content(long seed, long size) {
  private static final int CHUNK_BYTES = 256 * 1024;

  public byte[] bytes(long start, int length) {
    int skipped = (int) (start % 8);
    ByteBuffer words = ByteBuffer.allocate((skipped + length + 7) & -8).order(LITTLE_ENDIAN);
    long base = mix(seed);
    for (long word = start / 8; words.hasRemaining(); word++) {
      words.putLong(mix(base + word));
    }
    return Arrays.copyOfRange(words.array(), skipped, skipped + length);
  }

  public void writeTo(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    try (OutputStream out = Files.newOutputStream(file)) {
      for (long at = 0; at < size; at += CHUNK_BYTES) {
        out.write(bytes(at, (int) Math.min(CHUNK_BYTES, size - at)));
      }
    }
  }

  public boolean is(byte[] actual) {
    return actual.length == size && Arrays.equals(actual, bytes(0, actual.length));
  }

  public void assertIs(byte[] actual) {
    assertRange(0, size, actual);
  }

  public void assertRange(long start, long end, byte[] actual) {
    assertThat((long) actual.length).as("the length, for %s", this).isEqualTo(end - start);
    assertThat(Arrays.mismatch(actual, bytes(start, actual.length)))
        .as("the first wrong byte after %d, for %s", start, this)
        .isEqualTo(-1);
  }

  /**
   * Reads this range from the stream. Wrong bytes, or a clean end that comes early, fail the test;
   * a connection that is cut throws.
   */
  public void assertRange(long start, long end, InputStream actual) throws IOException {
    byte[] chunk = new byte[CHUNK_BYTES];
    for (long at = start; at < end; ) {
      int count = actual.read(chunk, 0, (int) Math.min(CHUNK_BYTES, end - at));
      assertThat(count).as("bytes read at %d of %s", at, this).isPositive();
      assertRange(at, at + count, Arrays.copyOf(chunk, count));
      at += count;
    }
  }

  private static long mix(long value) {
    long mixed = (value + 1) * 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> 31)) * 0xD6E8FEB86659FD93L;
    return mixed ^ (mixed >>> 29);
  }
}
