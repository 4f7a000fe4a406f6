package io.ringcache.pagestore;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The store's own subfolder of a cache folder: its lock, its format's version and its stamp.
 * Nothing outside the subfolder is ever touched.
 */
final class CacheDirectory implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(CacheDirectory.class);
  private static final String FORMAT = "ringcache page store 1";

  private final Path root;
  private FileChannel lock;
  private @Nullable UUID stamp;

  CacheDirectory(Path cacheFolder) throws IOException {
    root = cacheFolder.resolve("ringcache");
    lock = claim(root);
    stamp = readStamp(root.resolve("stamp"));
  }

  /** Creates a file that only its owner can read. */
  static FileChannel createFile(Path path) throws IOException {
    return FileChannel.open(path, Set.of(CREATE_NEW, WRITE), permissions("rw-------"));
  }

  Path segments() {
    return root.resolve("segments");
  }

  Path state() {
    return root.resolve("state");
  }

  /** The sequence numbers of the segments on disk, whole or not, oldest first. */
  List<Long> listSegments() throws IOException {
    try (Stream<Path> files = Files.list(segments())) {
      return files
          .flatMap(file -> SegmentFiles.sequenceOf(file).stream().boxed())
          .distinct()
          .sorted()
          .toList();
    }
  }

  synchronized Optional<UUID> stamp() {
    return Optional.ofNullable(stamp);
  }

  synchronized void stamp(UUID id) throws IOException {
    if (!id.equals(stamp)) {
      writeLine(root.resolve("stamp"), id.toString());
      stamp = id;
    }
  }

  /** Sets the folder up again if someone emptied it while the worker ran. */
  synchronized void restoreIfDeleted() throws IOException {
    if (Files.notExists(root.resolve("lock"))) {
      FileChannel deleted = lock;
      lock = claim(root);
      deleted.close();
      if (stamp != null) {
        writeLine(root.resolve("stamp"), stamp.toString());
      }
    }
    Files.createDirectories(segments(), permissions("rwx------"));
  }

  @Override
  public synchronized void close() throws IOException {
    lock.close();
  }

  private static FileChannel claim(Path root) throws IOException {
    Files.createDirectories(root, permissions("rwx------"));
    FileChannel lock =
        FileChannel.open(root.resolve("lock"), Set.of(CREATE, WRITE), permissions("rw-------"));
    try {
      if (lock.tryLock() == null) {
        throw new IOException("another worker is using it; give each worker its own folder");
      }
      checkFormat(root.resolve("format"));
      for (String name : List.of("segments", "state")) {
        Path folder = Files.createDirectories(root.resolve(name), permissions("rwx------"));
        if (!Files.isWritable(folder)) {
          throw new IOException(folder + " is not writable");
        }
      }
      return lock;
    } catch (OverlappingFileLockException e) {
      lock.close();
      throw new IOException("it is in use already; list each folder once", e);
    } catch (IOException e) {
      lock.close();
      throw e;
    }
  }

  private static void checkFormat(Path file) throws IOException {
    if (Files.notExists(file)) {
      writeLine(file, FORMAT);
    } else if (!readLine(file).equals(FORMAT)) {
      throw new IOException(
          file
              + " does not say \""
              + FORMAT
              + "\"; run the version that wrote this cache, or delete "
              + file.getParent());
    }
  }

  private static @Nullable UUID readStamp(Path file) {
    try {
      return Files.exists(file) ? UUID.fromString(readLine(file)) : null;
    } catch (IOException | IllegalArgumentException e) {
      LOG.warn("Ignoring the damaged stamp {}: {}", file, e.toString());
      return null;
    }
  }

  private static String readLine(Path file) throws IOException {
    return Files.readString(file, ISO_8859_1).strip();
  }

  private static void writeLine(Path file, String line) throws IOException {
    Path temporary = file.resolveSibling(file.getFileName() + ".new");
    Files.deleteIfExists(temporary);
    try (FileChannel channel = createFile(temporary)) {
      SegmentWriter.writeFully(channel, ByteBuffer.wrap((line + "\n").getBytes(ISO_8859_1)), 0);
      // Flush first: otherwise a power cut could leave the final name on an empty file.
      channel.force(true);
    }
    Files.move(temporary, file, ATOMIC_MOVE);
  }

  private static FileAttribute<?> permissions(String mode) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode));
  }
}
