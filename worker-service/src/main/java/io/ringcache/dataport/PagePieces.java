package io.ringcache.dataport;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.stream.ChunkedInput;
import io.ringcache.fill.PageChunk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;

/**
 * Cached bytes for a connection that encrypts them, and so needs them in this process. A piece is
 * read only when the socket has room, so that a slow client holds little memory. They are read from
 * the file, not from its mapping, where a disk error would be a crash.
 */
final class PagePieces implements ChunkedInput<ByteBuf> {
  static final int PIECE_BYTES = 32 * 1024;

  private final PageChunk page;
  private final int length;
  private final Runnable onPiece;
  private int taken;
  private boolean closed;

  /** Takes over the page. */
  PagePieces(PageChunk page, int length, Runnable onPiece) {
    this.page = page;
    this.length = length;
    this.onPiece = onPiece;
  }

  @Override
  public ByteBuf readChunk(ByteBufAllocator allocator) throws IOException {
    int bytes = Math.min(PIECE_BYTES, length - taken);
    ByteBuf piece = allocator.directBuffer(bytes, bytes);
    try {
      while (piece.isWritable()) {
        taken += (int) page.transferTo(new Filler(piece), taken);
      }
      onPiece.run();
      return piece.retain();
    } finally {
      piece.release();
    }
  }

  @Override
  @Deprecated
  @SuppressWarnings("InlineMeSuggester")
  public ByteBuf readChunk(ChannelHandlerContext context) throws IOException {
    return readChunk(context.alloc());
  }

  @Override
  public boolean isEndOfInput() {
    return taken == length;
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public long progress() {
    return taken;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      page.release();
    }
  }

  /** Takes bytes until the piece is full, as a socket would. */
  private record Filler(ByteBuf piece) implements WritableByteChannel {
    @Override
    public int write(ByteBuffer source) {
      int count = Math.min(source.remaining(), piece.writableBytes());
      piece.writeBytes(source.slice(source.position(), count));
      source.position(source.position() + count);
      return count;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {}
  }
}
