package io.ringcache.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the heads of one connection's requests or responses, one after another.
 *
 * <p>It keeps a head as bytes and offsets, and makes a string only of what is asked for: most of a
 * request's headers mean nothing to a cache. Each byte is scanned once, however it arrives. What it
 * tells is valid until the next {@link #read}. For one thread.
 */
public final class HeadReader {
  public static final int MAX_HEAD_BYTES = 16 * 1024;
  private static final int MAX_HEADERS = 128;

  /** Copied at a time, so that little of a body that follows the head is copied too. */
  private static final int STEP_BYTES = 512;

  /** A header is four offsets: where its name starts and ends, and where its value does. */
  private static final int OFFSETS = 4;

  private byte[] bytes = new byte[STEP_BYTES];
  private int[] offsets = new int[16 * OFFSETS];
  private int length;
  private int lineStart;
  private int headers;
  private int firstLineStart;
  private int firstLineEnd;
  private int firstSpace;
  private int secondSpace;

  /** Bit n is set if a name's length is n, modulo 64, so most absent names cost no search. */
  private long nameLengths;

  private boolean complete;

  /** Takes bytes up to the end of a head, and tells whether it got there. */
  public boolean read(ByteBuf input) throws MalformedHttpException {
    if (complete) {
      length = lineStart = headers = firstLineEnd = 0;
      nameLengths = 0;
      complete = false;
    }
    while (input.isReadable()) {
      int from = length;
      int step = Math.min(input.readableBytes(), Math.min(STEP_BYTES, MAX_HEAD_BYTES - from));
      if (step == 0) {
        throw new MalformedHttpException("The headers are over " + MAX_HEAD_BYTES + " bytes long.");
      }
      if (from + step > bytes.length) {
        bytes = Arrays.copyOf(bytes, bytes.length * 2);
      }
      input.getBytes(input.readerIndex(), bytes, from, step);
      length = scan(from, from + step);
      input.skipBytes(length - from);
      if (complete) {
        return true;
      }
    }
    return false;
  }

  /** Whether a head has begun and not ended. */
  public boolean isPartial() {
    return !complete && length > 0;
  }

  private int scan(int from, int to) throws MalformedHttpException {
    byte[] text = bytes;
    if (from > 0 && text[from - 1] == '\r' && text[from] != '\n') {
      throw controlCharacter();
    }
    for (int i = from; i < to; i++) {
      int c = text[i] & 0xff;
      if (c >= ' ') {
        continue;
      }
      if (c == '\n') {
        endLine(i > lineStart && text[i - 1] == '\r' ? i - 1 : i);
        lineStart = i + 1;
        if (complete) {
          return i + 1;
        }
      } else if (c == '\r' ? i + 1 < to && text[i + 1] != '\n' : c != '\t') {
        throw controlCharacter();
      }
    }
    return to;
  }

  private void endLine(int end) throws MalformedHttpException {
    if (end == lineStart) {
      complete = firstLineEnd > 0;
    } else if (firstLineEnd == 0) {
      endFirstLine(end);
    } else {
      endHeader(end);
    }
  }

  private void endFirstLine(int end) throws MalformedHttpException {
    firstLineStart = lineStart;
    firstLineEnd = end;
    firstSpace = indexOf(' ', lineStart, end);
    secondSpace = indexOf(' ', firstSpace + 1, end);
    if (firstSpace == lineStart || secondSpace >= end || secondSpace == firstSpace + 1) {
      throw new MalformedHttpException("The first line is not HTTP.");
    }
  }

  private void endHeader(int end) throws MalformedHttpException {
    byte[] text = bytes;
    int colon = lineStart;
    for (; colon < end && text[colon] > ' ' && text[colon] != ':'; colon++) {
      if (text[colon] >= 'A' && text[colon] <= 'Z') {
        text[colon] |= 0x20;
      }
    }
    if (colon == lineStart || colon == end || text[colon] != ':') {
      throw new MalformedHttpException("A header has no valid name.");
    }
    if (headers == MAX_HEADERS) {
      throw new MalformedHttpException("There are over " + MAX_HEADERS + " headers.");
    }
    int valueStart = colon + 1;
    int valueEnd = end;
    while (valueStart < valueEnd && isBlank(text[valueStart])) {
      valueStart++;
    }
    while (valueEnd > valueStart && isBlank(text[valueEnd - 1])) {
      valueEnd--;
    }
    int at = headers++ * OFFSETS;
    if (at == offsets.length) {
      offsets = Arrays.copyOf(offsets, at * 2);
    }
    offsets[at] = lineStart;
    offsets[at + 1] = colon;
    offsets[at + 2] = valueStart;
    offsets[at + 3] = valueEnd;
    nameLengths |= 1L << (colon - lineStart);
  }

  /** Whether the first word, a request's method, is this one. */
  public boolean firstWordIs(String word) {
    return matches(firstLineStart, firstSpace, word);
  }

  public String firstWord() {
    return text(firstLineStart, firstSpace);
  }

  /** A request's target, or a response's status. */
  public String secondWord() {
    return text(firstSpace + 1, secondSpace);
  }

  /** Whether the rest of the first line, a request's protocol, is this. */
  public boolean restIs(String rest) {
    return matches(secondSpace + 1, firstLineEnd, rest);
  }

  public boolean has(HeaderName name) {
    return find(name, 0) >= 0;
  }

  /** The header's value; those of a repeated header are joined by commas. */
  public @Nullable String get(HeaderName name) {
    String value = null;
    for (int at = find(name, 0); at >= 0; at = find(name, at + OFFSETS)) {
      String next = text(offsets[at + 2], offsets[at + 3]);
      value = value == null ? next : String.join(",", value, next);
    }
    return value;
  }

  /** Gives each header's lower-case name and value. */
  public void forEach(BiConsumer<String, String> action) {
    for (int at = 0; at < headers * OFFSETS; at += OFFSETS) {
      action.accept(text(offsets[at], offsets[at + 1]), text(offsets[at + 2], offsets[at + 3]));
    }
  }

  private int find(HeaderName name, int from) {
    byte[] wanted = name.lowerCase;
    if ((nameLengths & (1L << wanted.length)) == 0) {
      return -1;
    }
    for (int at = from; at < headers * OFFSETS; at += OFFSETS) {
      if (Arrays.equals(bytes, offsets[at], offsets[at + 1], wanted, 0, wanted.length)) {
        return at;
      }
    }
    return -1;
  }

  private boolean matches(int from, int to, String word) {
    if (to - from != word.length()) {
      return false;
    }
    for (int i = from; i < to; i++) {
      if (bytes[i] != word.charAt(i - from)) {
        return false;
      }
    }
    return true;
  }

  private int indexOf(char wanted, int from, int to) {
    int at = from;
    while (at < to && bytes[at] != wanted) {
      at++;
    }
    return at;
  }

  private String text(int from, int to) {
    return new String(bytes, from, to - from, ISO_8859_1);
  }

  private static boolean isBlank(byte c) {
    return c == ' ' || c == '\t';
  }

  private static MalformedHttpException controlCharacter() {
    return new MalformedHttpException("The headers hold a control character.");
  }
}
