package io.ringcache.fill;

import io.netty.util.AbstractReferenceCounted;
import io.netty.util.ReferenceCounted;
import io.ringcache.pagestore.Page;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;

/**
 * Part of a cached page on its way to a socket. The kernel reads it, with no copy through this
 * process. It holds the page until it is released.
 */
public final class PageChunk extends AbstractReferenceCounted {
  private final Page page;
  private final int from;
  private final int length;

  /** Takes over the hold on the page. */
  public PageChunk(Page page, int from, int length) {
    this.page = page;
    this.from = from;
    this.length = length;
  }

  /** The bytes, to be handed to a channel's write and nothing else. */
  public ByteBuffer mapped() {
    return page.mapped(from, length);
  }

  /** The file that holds the bytes. It is shared: use positions, and do not close it. */
  public FileChannel file() {
    return page.file();
  }

  public long filePosition() {
    return page.filePosition() + from;
  }

  /** Sends what the socket takes of the bytes after the first {@code skip}, with sendfile. */
  public long transferTo(WritableByteChannel socket, int skip) throws IOException {
    long position = filePosition() + skip;
    long sent = page.file().transferTo(position, length - skip, socket);
    if (sent == 0 && position >= page.file().size()) {
      throw new IOException("a cache file was cut short");
    }
    return sent;
  }

  @Override
  protected void deallocate() {
    page.release();
  }

  @Override
  public ReferenceCounted touch(Object hint) {
    return this;
  }
}
