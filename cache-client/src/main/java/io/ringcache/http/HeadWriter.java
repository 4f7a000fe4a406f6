package io.ringcache.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.Arrays;

/** Builds the heads of one connection, one after another. For one thread. */
public final class HeadWriter {
  private byte[] bytes = new byte[512];
  private int length;

  /** Appends text in ISO 8859-1. What could end a line or is outside that becomes a "?". */
  public HeadWriter text(String text) {
    reserve(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      bytes[length++] = (c >= ' ' && c <= 0xff) || c == '\t' ? (byte) c : (byte) '?';
    }
    return this;
  }

  /** Appends bytes that were built before. */
  public HeadWriter raw(byte[] built) {
    reserve(built.length);
    System.arraycopy(built, 0, bytes, length, built.length);
    length += built.length;
    return this;
  }

  /** Appends a number that is not negative. */
  public HeadWriter number(long value) {
    int digits = 1;
    for (long rest = value; rest >= 10; rest /= 10) {
      digits++;
    }
    reserve(digits);
    long rest = value;
    for (int at = length + digits - 1; at >= length; at--, rest /= 10) {
      bytes[at] = (byte) ('0' + rest % 10);
    }
    length += digits;
    return this;
  }

  /** Starts a header's line, for the caller to finish. */
  public HeadWriter name(HeaderName name) {
    return raw(name.linePrefix);
  }

  public HeadWriter endLine() {
    reserve(2);
    bytes[length++] = '\r';
    bytes[length++] = '\n';
    return this;
  }

  public HeadWriter header(HeaderName name, String value) {
    return name(name).text(value).endLine();
  }

  public HeadWriter quotedHeader(HeaderName name, String value) {
    return name(name).text("\"").text(value).text("\"").endLine();
  }

  public HeadWriter header(HeaderName name, long value) {
    return name(name).number(value).endLine();
  }

  public HeadWriter header(String name, String value) {
    return text(name).text(": ").text(value).endLine();
  }

  /** Takes what has been written, to be given to {@link #raw} later. */
  public byte[] takeBytes() {
    byte[] built = Arrays.copyOf(bytes, length);
    length = 0;
    return built;
  }

  /** Ends the head with its empty line and takes it. The caller releases the buffer. */
  public ByteBuf takeHead(ByteBufAllocator allocator) {
    endLine();
    ByteBuf head = allocator.directBuffer(length).writeBytes(bytes, 0, length);
    length = 0;
    return head;
  }

  private void reserve(int more) {
    if (length + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(length + more, bytes.length * 2));
    }
  }
}
