package io.ringcache.ufs;

import io.ringcache.object.ByteRange;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;

/** The body of a ranged GET, which must be exactly as long as its range. */
final class S3Stream implements UfsStream {
  private static final int COPY_BYTES = 64 * 1024;

  private final String key;
  private final ObjectInfo info;
  private final ByteRange range;
  private @Nullable ResponseInputStream<?> body;
  private byte @Nullable [] copyBuffer;
  private long position;

  /** The body is null if the range is empty. */
  S3Stream(String key, ObjectInfo info, ByteRange range, @Nullable ResponseInputStream<?> body) {
    this.key = key;
    this.info = info;
    this.range = range;
    this.body = body;
    this.position = range.start();
  }

  @Override
  public ObjectInfo info() {
    return info;
  }

  @Override
  public ByteRange range() {
    return range;
  }

  @Override
  public void readFully(ByteBuffer target) throws ReadException {
    Failures.checkFits(target.remaining(), range.end() - position);
    try {
      fill(target);
    } catch (IOException | SdkException e) {
      close();
      throw S3Answers.wrong(key, "broke off at byte " + position + ": " + e.getMessage());
    }
    if (position == range.end() && body != null) {
      finish(body);
    }
  }

  private void fill(ByteBuffer target) throws IOException {
    while (target.hasRemaining()) {
      if (copyBuffer == null) {
        copyBuffer = new byte[(int) Math.min(COPY_BYTES, range.length())];
      }
      int wanted = Math.min(copyBuffer.length, target.remaining());
      int count = body == null ? -1 : body.read(copyBuffer, 0, wanted);
      if (count < 0) {
        throw new EOFException("the body ended early");
      }
      target.put(copyBuffer, 0, count);
      position += count;
    }
  }

  /** Reading the end of the body is what returns its connection to the pool. */
  private void finish(InputStream source) throws ReadException {
    boolean ended;
    try {
      ended = source.read() < 0;
      if (ended) {
        source.close();
        body = null;
      }
    } catch (IOException | SdkException e) {
      ended = false;
    }
    if (!ended) {
      close();
      throw S3Answers.wrong(key, "did not end the body where the range ends");
    }
  }

  @Override
  public void close() {
    if (body != null) {
      // Closing the body would first download the rest of it.
      body.abort();
      body = null;
    }
  }
}
