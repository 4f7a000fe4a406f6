package io.ringcache.pagestore;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The format of a segment's index log, and a cursor over one. docs/page-store.md has the layout.
 *
 * <p>Each record stands alone, with a marker and a checksum, so damage costs only the records that
 * it touches: the cursor searches on for the next marker. The marker holds bytes that UTF-8 never
 * does, so an object's name cannot pose as a record.
 */
final class IndexLog {
  static final int MAX_BYTES = 8 << 20;
  static final int MAX_NAME_BYTES = 0xFFFF;

  private static final int MARKER = 0xFE4352FF;
  private static final int RECORD_CHECKSUM = 4;
  private static final int SLOT_HASH = 12;
  private static final int IDENTITY_HIGH = 20;
  private static final int IDENTITY_LOW = 28;
  private static final int DATA_CHECKSUM = 36;
  private static final int POSITION = 44;
  private static final int LENGTH = 48;
  private static final int OFFSET = 52;
  private static final int OBJECT_SIZE = 60;
  private static final int LOCATION_BYTES = 68;
  private static final int ETAG_BYTES = 70;
  private static final int NAMES = 72;

  /** A page's record, all but its position, which is known only when it is written. */
  record Entry(PageKey key, StoredObject object, long offset, int length, long checksum) {
    /** Throws {@link IllegalArgumentException} if a name is too long to record. */
    ByteBuffer encode() {
      byte[] location = object.location().getBytes(UTF_8);
      byte[] etag = object.etag().getBytes(UTF_8);
      if (Math.max(location.length, etag.length) > MAX_NAME_BYTES) {
        throw new IllegalArgumentException(
            "a location or a version may have at most " + MAX_NAME_BYTES + " bytes");
      }
      return ByteBuffer.allocate(NAMES + location.length + etag.length)
          .order(LITTLE_ENDIAN)
          .putInt(0, MARKER)
          .putLong(SLOT_HASH, key.slotHash())
          .putLong(IDENTITY_HIGH, key.identityHigh())
          .putLong(IDENTITY_LOW, key.identityLow())
          .putLong(DATA_CHECKSUM, checksum)
          .putInt(LENGTH, length)
          .putLong(OFFSET, offset)
          .putLong(OBJECT_SIZE, object.size())
          .putChar(LOCATION_BYTES, (char) location.length)
          .putChar(ETAG_BYTES, (char) etag.length)
          .put(NAMES, location)
          .put(NAMES + location.length, etag);
    }
  }

  private final byte[] bytes;
  private final ByteBuffer log;
  private int start;
  private int end;

  private IndexLog(byte[] bytes) {
    this.bytes = bytes;
    log = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
  }

  static IndexLog read(Path path) throws IOException {
    try (FileInputStream in = new FileInputStream(path.toFile())) {
      byte[] bytes = new byte[Math.min(in.available(), MAX_BYTES)];
      in.readNBytes(bytes, 0, bytes.length);
      return new IndexLog(bytes);
    }
  }

  static IndexLog empty() {
    return new IndexLog(new byte[0]);
  }

  /** Fills in the position and the checksum of an encoded entry. */
  static ByteBuffer complete(ByteBuffer encoded, int position) {
    encoded.putInt(POSITION, position);
    return encoded.putLong(RECORD_CHECKSUM, recordChecksum(encoded, 0, encoded.limit()));
  }

  /** Moves to the next intact record; false at the end of the log. */
  boolean next() {
    for (start = end; start + NAMES <= log.limit(); start++) {
      if (log.getInt(start) == MARKER) {
        end = start + NAMES + log.getChar(start + LOCATION_BYTES) + log.getChar(start + ETAG_BYTES);
        if (end <= log.limit()
            && log.getLong(start + RECORD_CHECKSUM) == recordChecksum(log, start, end)) {
          return true;
        }
      }
    }
    end = log.limit();
    return false;
  }

  PageKey key() {
    return new PageKey(
        log.getLong(start + SLOT_HASH),
        log.getLong(start + IDENTITY_HIGH),
        log.getLong(start + IDENTITY_LOW));
  }

  int position() {
    return log.getInt(start + POSITION);
  }

  int length() {
    return log.getInt(start + LENGTH);
  }

  long checksum() {
    return log.getLong(start + DATA_CHECKSUM);
  }

  String location() {
    return new String(bytes, start + NAMES, log.getChar(start + LOCATION_BYTES), UTF_8);
  }

  /** Zeroes the record in this copy. No other moves, so a torn write of the copy harms none. */
  void eraseRecord() {
    Arrays.fill(bytes, start, end, (byte) 0);
  }

  ByteBuffer bytes() {
    return ByteBuffer.wrap(bytes);
  }

  /** The whole record, with its names decoded. */
  Entry entry() {
    int etagStart = start + NAMES + log.getChar(start + LOCATION_BYTES);
    StoredObject object =
        StoredObject.of(
            location(),
            new String(bytes, etagStart, end - etagStart, UTF_8),
            log.getLong(start + OBJECT_SIZE));
    return new Entry(key(), object, log.getLong(start + OFFSET), length(), checksum());
  }

  private static long recordChecksum(ByteBuffer buffer, int start, int end) {
    return Xxh3.of(
        buffer.array(), buffer.arrayOffset() + start + SLOT_HASH, end - start - SLOT_HASH);
  }
}
