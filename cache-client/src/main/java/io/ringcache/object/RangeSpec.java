package io.ringcache.object;

import org.jspecify.annotations.Nullable;

/** The bytes that a reader asks for, before the object's size is known. */
public sealed interface RangeSpec {
  RangeSpec WHOLE = new Span(new ByteRange(0, Long.MAX_VALUE));

  /** No bytes: the reader wants the metadata alone. */
  RangeSpec NONE = new Span(ByteRange.EMPTY);

  /** The bytes that an object of this size has to give; empty if it has none. */
  ByteRange resolve(long size);

  /** The bytes before {@code limit} that are wanted whatever the size turns out to be. */
  ByteRange knownPartBefore(long limit);

  /** Bytes counted from the start. */
  record Span(ByteRange range) implements RangeSpec {
    @Override
    public ByteRange resolve(long size) {
      return range.before(size);
    }

    @Override
    public ByteRange knownPartBefore(long limit) {
      return range.before(limit);
    }
  }

  /** The last {@code length} bytes. */
  record Suffix(long length) implements RangeSpec {
    @Override
    public ByteRange resolve(long size) {
      return new ByteRange(Math.max(0, size - length), size);
    }

    @Override
    public ByteRange knownPartBefore(long limit) {
      return ByteRange.EMPTY;
    }
  }

  /** Reads a {@code Range} header. Null if it is malformed or names several, as S3 ignores both. */
  static @Nullable RangeSpec parse(String header) {
    int first = "bytes=".length();
    int dash = header.indexOf('-');
    if (!header.regionMatches(true, 0, "bytes=", 0, first) || dash < 0) {
      return null;
    }
    long start = digits(header, first, dash);
    long last = digits(header, dash + 1, header.length());
    if (dash == first) {
      return last < 0 ? null : new Suffix(last);
    }
    if (dash + 1 == header.length()) {
      return start < 0 ? null : new Span(new ByteRange(start, Long.MAX_VALUE));
    }
    return start < 0 || last < start ? null : new Span(new ByteRange(start, last + 1));
  }

  /** Negative if it is no number. One too large to hold is still past the end of every object. */
  private static long digits(String text, int from, int to) {
    long ceiling = Long.MAX_VALUE / 10 - 1;
    long value = from < to ? 0 : -1;
    for (int i = from; i < to; i++) {
      int digit = text.charAt(i) - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      value = Math.min(ceiling, value * 10 + digit);
    }
    return value;
  }
}
