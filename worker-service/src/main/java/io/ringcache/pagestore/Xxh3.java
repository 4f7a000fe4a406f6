package io.ringcache.pagestore;

import com.dynatrace.hash4j.hashing.ByteAccess;
import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import org.graalvm.word.Pointer;
import org.graalvm.word.WordFactory;

/** The store's checksum, over the three places where bytes can be. */
final class Xxh3 {
  private static final Hasher64 HASHER = Hashing.xxh3_64();
  private static final ByAddress BY_ADDRESS = new ByAddress();
  private static final int CHUNK_BYTES = 32 * 1024;

  private Xxh3() {}

  static long of(byte[] bytes) {
    return HASHER.hashBytesToLong(bytes);
  }

  static long of(byte[] bytes, int from, int length) {
    return HASHER.hashBytesToLong(bytes, from, length);
  }

  /** Hashes the remaining bytes, and leaves the buffer's position alone. */
  static long of(ByteBuffer buffer) {
    if (NativeMemory.AVAILABLE && buffer.isDirect()) {
      long address = NativeMemory.addressOf(buffer) + buffer.position();
      try {
        return HASHER.hashBytesToLong(buffer, address, buffer.remaining(), BY_ADDRESS);
      } finally {
        Reference.reachabilityFence(buffer);
      }
    }
    if (buffer.hasArray()) {
      return of(buffer.array(), buffer.arrayOffset() + buffer.position(), buffer.remaining());
    }
    HashStream64 stream = HASHER.hashStream();
    byte[] chunk = new byte[Math.min(buffer.remaining(), CHUNK_BYTES)];
    for (int done = 0; done < buffer.remaining(); done += chunk.length) {
      int count = Math.min(chunk.length, buffer.remaining() - done);
      buffer.get(buffer.position() + done, chunk, 0, count);
      stream.putBytes(chunk, 0, count);
    }
    return stream.getAsLong();
  }

  static long of(RandomAccessFile file, long position, int length) throws IOException {
    HashStream64 stream = HASHER.hashStream();
    byte[] chunk = new byte[Math.min(length, CHUNK_BYTES)];
    file.seek(position);
    for (int done = 0; done < length; done += chunk.length) {
      int count = Math.min(chunk.length, length - done);
      file.readFully(chunk, 0, count);
      stream.putBytes(chunk, 0, count);
    }
    return stream.getAsLong();
  }

  /**
   * A native image calls a method for each word that it reads from an array or a buffer. Plain
   * loads are three times as fast. This must stay the only such class in use, or they are not
   * inlined.
   */
  private static final class ByAddress implements ByteAccess<ByteBuffer> {
    @Override
    public byte getByte(ByteBuffer owner, long address) {
      Pointer at = WordFactory.pointer(address);
      return at.readByte(0);
    }

    /** Little-endian, as are all the CPUs that GraalVM builds for. */
    @Override
    public long getLong(ByteBuffer owner, long address) {
      Pointer at = WordFactory.pointer(address);
      return at.readLong(0);
    }
  }
}
