package io.ringcache.dataport;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.util.concurrent.FastThreadLocal;
import org.jspecify.annotations.Nullable;

/**
 * Reads all of an event loop's requests into one buffer, which stays in the CPU's cache. A
 * connection that holds on to it, with a request still unread, keeps it, and the loop takes
 * another.
 */
final class RequestBuffers extends DefaultMaxMessagesRecvByteBufAllocator {
  private static final int BYTES = 4096;

  private final FastThreadLocal<@Nullable ByteBuf> current = new FastThreadLocal<>();

  @Override
  public ExtendedHandle newHandle() {
    return new MaxMessageHandle() {
      @Override
      public int guess() {
        return BYTES;
      }

      @Override
      public ByteBuf allocate(ByteBufAllocator allocator) {
        return take(allocator);
      }
    };
  }

  private ByteBuf take(ByteBufAllocator allocator) {
    ByteBuf buffer = current.get();
    if (buffer == null || buffer.refCnt() > 1) {
      if (buffer != null) {
        buffer.release();
      }
      buffer = allocator.directBuffer(BYTES, BYTES);
      current.set(buffer);
    }
    return buffer.clear().retain();
  }
}
