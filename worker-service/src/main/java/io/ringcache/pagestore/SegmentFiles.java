package io.ringcache.pagestore;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The two files of a segment, and what they are charged against the folder's capacity. */
final class SegmentFiles {
  private static final Logger LOG = LoggerFactory.getLogger(SegmentFiles.class);
  private static final Pattern NAME = Pattern.compile("(0[0-9a-f]{15})\\.(?:data|index)");

  private final long sequence;
  private final Path data;
  private final Path log;
  private final DiskUse diskUse;
  private long chargedBytes;
  private long heldBytes;

  SegmentFiles(Path folder, long sequence, DiskUse diskUse) {
    String name = HexFormat.of().toHexDigits(sequence);
    this.sequence = sequence;
    this.data = folder.resolve(name + ".data");
    this.log = folder.resolve(name + ".index");
    this.diskUse = diskUse;
  }

  /** Empty if the file is not part of a segment. */
  static OptionalLong sequenceOf(Path file) {
    Matcher name = NAME.matcher(file.getFileName().toString());
    return name.matches()
        ? OptionalLong.of(HexFormat.fromHexDigitsToLong(name.group(1)))
        : OptionalLong.empty();
  }

  long sequence() {
    return sequence;
  }

  Path data() {
    return data;
  }

  Path log() {
    return log;
  }

  /** Call this before a file grows and after it shrinks, so that the charge is never too low. */
  synchronized void charge(long dataBytes, long logBytes) {
    long bytes = DiskUse.inBlocks(dataBytes) + DiskUse.inBlocks(logBytes);
    diskUse.add(bytes - chargedBytes);
    chargedBytes = bytes;
  }

  synchronized void markEvicted() {
    heldBytes = chargedBytes;
    diskUse.addHeld(heldBytes);
  }

  /** Files that cannot be deleted stay charged. */
  synchronized void delete() {
    try {
      Files.deleteIfExists(log);
      Files.deleteIfExists(data);
      charge(0, 0);
      diskUse.addHeld(-heldBytes);
      heldBytes = 0;
    } catch (IOException e) {
      LOG.warn("Cannot delete the segment {}: {}", data, e.toString());
    }
  }
}
