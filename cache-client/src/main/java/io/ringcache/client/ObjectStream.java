package io.ringcache.client;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.ringcache.object.ObjectInfo;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The bytes of one version of an object, in order. If that version can no longer be had, a read
 * fails; the stream never ends early. It holds a connection and about 2 MiB until it is closed,
 * which another thread may do to end a read that waits.
 */
public final class ObjectStream extends InputStream {
  private final Inbox inbox;
  private final ObjectInfo info;

  /** Keeps {@link #close} from freeing the chunk that a read is copying. */
  private final ReentrantLock reading = new ReentrantLock();

  private ByteBuf chunk = Unpooled.EMPTY_BUFFER;

  ObjectStream(Inbox inbox, ObjectInfo info) {
    this.inbox = inbox;
    this.info = info;
  }

  /** The version that is being read. */
  public ObjectInfo info() {
    return info;
  }

  @Override
  public int read() throws IOException {
    reading.lock();
    try {
      return advance() ? chunk.readUnsignedByte() : -1;
    } finally {
      reading.unlock();
    }
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, target.length);
    return read(ByteBuffer.wrap(target, offset, length));
  }

  /** Reads at least one byte, if there is room for one. Returns how many, or -1 at the end. */
  public int read(ByteBuffer target) throws IOException {
    if (!target.hasRemaining()) {
      return 0;
    }
    reading.lock();
    try {
      if (!advance()) {
        return -1;
      }
      int count = Math.min(target.remaining(), chunk.readableBytes());
      target.put(chunk.nioBuffer(chunk.readerIndex(), count));
      chunk.skipBytes(count);
      return count;
    } finally {
      reading.unlock();
    }
  }

  private boolean advance() throws IOException {
    while (!chunk.isReadable()) {
      drop();
      ByteBuf next = inbox.take();
      if (next == null) {
        return false;
      }
      chunk = next;
    }
    return true;
  }

  private void drop() {
    chunk.release();
    chunk = Unpooled.EMPTY_BUFFER;
  }

  @Override
  public void close() {
    inbox.abort(new ClosedException());
    reading.lock();
    try {
      drop();
    } finally {
      reading.unlock();
    }
  }

  /** Made for every stream and seldom thrown, so it spares itself a stack trace. */
  private static final class ClosedException extends IOException {
    private static final long serialVersionUID = 1;

    ClosedException() {
      super("The stream is closed.");
    }

    @Override
    public synchronized Throwable fillInStackTrace() {
      return this;
    }
  }
}
