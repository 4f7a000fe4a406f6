package io.ringcache.routing;

import io.ringcache.object.ByteRange;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.ufs.UfsStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A UFS stream that asks again, for the same version, when its body breaks off. */
public final class ResumingStream implements UfsStream {
  private static final int MAX_RETRIES_PER_READ = 2;

  private final ObjectRef object;
  private final ObjectInfo info;
  private final ByteRange range;
  private UfsStream stream;
  private long position;
  private boolean suspended;

  public ResumingStream(ObjectRef object, ByteRange wanted, @Nullable ObjectInfo pin)
      throws ReadException {
    this.object = object;
    stream = object.mount().ufs().open(object.key(), wanted, pin);
    info = stream.info();
    range = stream.range();
    position = range.start();
  }

  @Override
  public ObjectInfo info() {
    return info;
  }

  @Override
  public ByteRange range() {
    return range;
  }

  /** The offset in the object of the next byte. */
  public long position() {
    return position;
  }

  public long remaining() {
    return range.end() - position;
  }

  @Override
  public void readFully(ByteBuffer target) throws ReadException {
    int start = target.position();
    if (suspended) {
      reopen();
    }
    for (int retries = 0; ; retries++) {
      try {
        stream.readFully(target);
        position += target.position() - start;
        return;
      } catch (ReadException failure) {
        if (failure.reason() != Reason.UFS_FAILED || retries == MAX_RETRIES_PER_READ) {
          throw failure;
        }
      }
      target.position(start);
      stream.close();
      reopen();
    }
  }

  private void reopen() throws ReadException {
    stream = object.mount().ufs().open(object.key(), new ByteRange(position, range.end()), info);
    suspended = false;
  }

  /** Gives the connection or the descriptor back until the next read. */
  void suspend() {
    if (!suspended) {
      stream.close();
      suspended = true;
    }
  }

  @Override
  public void close() {
    stream.close();
  }
}
