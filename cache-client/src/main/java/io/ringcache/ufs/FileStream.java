package io.ringcache.ufs;

import io.ringcache.object.ByteRange;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/** A range of an open file. The check that ends one read is also the check before the next. */
final class FileStream implements UfsStream {
  private final String key;
  private final Path path;
  private final SeekableByteChannel channel;
  private final FileState state;
  private final ObjectInfo info;
  private final ByteRange range;
  private long remainingBytes;

  FileStream(
      String key,
      Path path,
      SeekableByteChannel channel,
      FileState state,
      ObjectInfo info,
      ByteRange range) {
    this.key = key;
    this.path = path;
    this.channel = channel;
    this.state = state;
    this.info = info;
    this.range = range;
    this.remainingBytes = range.length();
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
    Failures.checkFits(target.remaining(), remainingBytes);
    remainingBytes -= target.remaining();
    try {
      while (target.hasRemaining()) {
        if (channel.read(target) < 0) {
          throw new EOFException("the file is shorter than its stated size");
        }
      }
    } catch (IOException e) {
      close();
      // A truncated file, or a stale NFS handle, is a change rather than a fault.
      checkUnchanged();
      throw Failures.unreadable(key, e);
    }
    checkUnchanged();
  }

  private void checkUnchanged() throws ReadException {
    boolean unchanged;
    try {
      unchanged = FileState.of(path).equals(state);
    } catch (NoSuchFileException e) {
      unchanged = false;
    } catch (IOException e) {
      throw Failures.unreadable(key, e);
    }
    if (!unchanged) {
      throw Failures.changed(key);
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      LoggerFactory.getLogger(FileStream.class).debug("Cannot close a file that was read", e);
    }
  }
}
