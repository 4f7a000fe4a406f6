package io.ringcache.http;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;

/** The buffers that object data passes through. */
public final class Buffers {
  private static final int PAGE_BYTES = 8192;

  /** Chunks of 4 MiB. Under Quarkus, Netty's default is too small to pool a page or a read. */
  private static final int MAX_ORDER = 9;

  private static final int MAX_ARENAS = 4;

  private Buffers() {}

  public static ByteBufAllocator newAllocator() {
    int arenas = Math.min(MAX_ARENAS, Runtime.getRuntime().availableProcessors());
    // The JDK's TLS works on heap buffers. An arena that is not used takes no memory.
    return new PooledByteBufAllocator(true, arenas, arenas, PAGE_BYTES, MAX_ORDER, 256, 64, false);
  }
}
