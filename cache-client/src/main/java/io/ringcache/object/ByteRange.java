package io.ringcache.object;

/** The bytes from {@code start} up to, but not including, {@code end}. */
public record ByteRange(long start, long end) {
  public static final ByteRange EMPTY = new ByteRange(0, 0);

  public ByteRange {
    if (start < 0 || end < start) {
      throw new IllegalArgumentException("not a byte range: " + start + " to " + end);
    }
  }

  public long length() {
    return end - start;
  }

  public boolean isEmpty() {
    return start == end;
  }

  /** The part of this range that lies before {@code limit}. */
  public ByteRange before(long limit) {
    if (end <= limit) {
      return this;
    }
    return start < limit ? new ByteRange(start, limit) : EMPTY;
  }

  /** The value of a {@code Range} header that asks for these bytes, which must not be empty. */
  public String toHeader() {
    return "bytes=" + start + "-" + (end - 1);
  }
}
