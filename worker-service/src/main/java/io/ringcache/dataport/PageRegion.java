package io.ringcache.dataport;

import io.netty.channel.DefaultMessageSizeEstimator;
import io.netty.channel.FileRegion;
import io.netty.channel.MessageSizeEstimator;
import io.netty.util.AbstractReferenceCounted;
import io.ringcache.fill.PageChunk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;

/** Cached bytes, and the response's head if they are its first, as one message for Netty. */
final class PageRegion extends AbstractReferenceCounted implements FileRegion {
  /** Up to here, one write that copies head and body beats a write and a sendfile. */
  private static final int MAX_COPIED_BYTES = 32 * 1024;

  /** Netty takes a region to weigh nothing, which would let a slow client hold any number. */
  static final MessageSizeEstimator SIZES =
      () -> {
        MessageSizeEstimator.Handle others = DefaultMessageSizeEstimator.DEFAULT.newHandle();
        return message ->
            message instanceof PageRegion region ? (int) region.count() : others.size(message);
      };

  private final byte[] head;
  private final PageChunk body;
  private final int bodyBytes;
  private int transferred;

  /** The socket took less than it was offered, so asking again now would only be refused. */
  private boolean socketFull;

  /** Takes over the body. The head may be empty. */
  PageRegion(byte[] head, PageChunk body, int bodyBytes) {
    this.head = head;
    this.body = body;
    this.bodyBytes = bodyBytes;
  }

  @Override
  public long transferTo(WritableByteChannel target, long position) throws IOException {
    if (socketFull) {
      socketFull = false;
      return 0;
    }
    SocketChannel socket = (SocketChannel) target;
    int before = transferred;
    if (transferred < head.length) {
      transferred += sendHead(socket);
    }
    if (transferred >= head.length && transferred < count()) {
      transferred += sendBody(socket, transferred - head.length);
    }
    socketFull = transferred > before && transferred < count();
    return (long) transferred - before;
  }

  /** A small body goes with it. */
  private int sendHead(SocketChannel socket) throws IOException {
    boolean small = bodyBytes <= MAX_COPIED_BYTES;
    if (SystemCalls.AVAILABLE && transferred == 0) {
      int sent =
          small
              ? SystemCalls.sendCopied(socket, head, body.mapped())
              : SystemCalls.sendHead(socket, head);
      if (sent > 0) {
        return sent;
      }
    }
    ByteBuffer rest = ByteBuffer.wrap(head, transferred, head.length - transferred);
    return small ? (int) socket.write(new ByteBuffer[] {rest, body.mapped()}) : socket.write(rest);
  }

  private int sendBody(SocketChannel socket, int skip) throws IOException {
    int sent =
        SystemCalls.AVAILABLE
            ? SystemCalls.sendFile(
                socket, body.file(), body.filePosition() + skip, bodyBytes - skip)
            : 0;
    return sent > 0 ? sent : (int) body.transferTo(socket, skip);
  }

  @Override
  public long position() {
    return 0;
  }

  @Override
  public long count() {
    return (long) head.length + bodyBytes;
  }

  @Override
  public long transferred() {
    return transferred;
  }

  @Override
  @Deprecated
  @SuppressWarnings("InlineMeSuggester")
  public long transfered() {
    return transferred;
  }

  @Override
  protected void deallocate() {
    body.release();
  }

  @Override
  public FileRegion retain() {
    super.retain();
    return this;
  }

  @Override
  public FileRegion retain(int increment) {
    super.retain(increment);
    return this;
  }

  @Override
  public FileRegion touch() {
    return this;
  }

  @Override
  public FileRegion touch(Object hint) {
    return this;
  }
}
