package io.ringcache.config;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** Writes small files that only their owner can read, and that a crash never leaves partial. */
public final class PrivateFiles {
  private PrivateFiles() {}

  public static void replace(Path file, byte[] content) throws IOException {
    Path draft = draft(file);
    try {
      Files.move(Files.write(draft, content, WRITE, SYNC), file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Of several processes that race to create the file, one wins. Returns whether this one did. */
  public static boolean createIfAbsent(Path file, byte[] content) throws IOException {
    Path draft = draft(file);
    try {
      // Unlike a rename, a link fails when its name is taken.
      Files.createLink(file, Files.write(draft, content, WRITE, SYNC));
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  // The JDK creates temporary files with mode 600.
  private static Path draft(Path file) throws IOException {
    Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
    return Files.createTempFile(Files.createDirectories(folder), "." + file.getFileName(), ".tmp");
  }
}
