package io.ringcache.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Standard output that, unlike {@code System.out}, fails when a write does. It is never closed. */
final class FsOutput extends OutputStream {
  /** The other end of a pipe has had enough. */
  static final class ReaderGone extends IOException {
    private static final long serialVersionUID = 1;
  }

  private final FileOutputStream out = new FileOutputStream(FileDescriptor.out);

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      throw "Broken pipe".equals(e.getMessage())
          ? new ReaderGone()
          : new IOException("Cannot write to standard output: " + e.getMessage() + ".", e);
    }
  }
}
