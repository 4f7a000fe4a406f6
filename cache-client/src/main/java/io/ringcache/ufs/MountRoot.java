package io.ringcache.ufs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/** The real path of a directory mount, for one call, and the rules that keep keys inside it. */
record MountRoot(Path path) {
  private static final int MAX_NAME_BYTES = 255;
  private static final int MAX_LINKS = 40;

  /** The JDK has no exception for ELOOP, but adds these words to it in every locale. */
  private static final String LINK_LOOP = "unable to access attributes of symbolic link";

  /** Fails unless the folder is there and can be read: its absence says nothing about a key. */
  static MountRoot of(Path configured) throws ReadException {
    String problem;
    try {
      Path real = configured.toRealPath();
      if (Files.isDirectory(real) && Files.isReadable(real) && Files.isExecutable(real)) {
        return new MountRoot(real);
      }
      problem = "is not a folder that this user can read";
    } catch (NoSuchFileException e) {
      problem = "does not exist";
    } catch (IOException e) {
      problem = "cannot be reached: " + describe(e);
    }
    throw new ReadException(Reason.UFS_FAILED, "the mounted folder " + configured + " " + problem);
  }

  /** Whether a folder could have an entry of this name. */
  static boolean isName(String name) {
    return !name.isEmpty()
        && !name.equals(".")
        && !name.equals("..")
        && name.indexOf('\0') < 0
        && name.getBytes(UTF_8).length <= MAX_NAME_BYTES;
  }

  /** The real path that a key names; null if it names nothing inside the mount. */
  @Nullable Path resolve(String key) throws IOException {
    for (String name : key.split("/", -1)) {
      if (!isName(name)) {
        return null;
      }
    }
    return follow(path.resolve(key));
  }

  /** Where a path leads; null if nowhere, or out of the mount. The two look alike on purpose. */
  @Nullable Path follow(Path start) throws IOException {
    try {
      Path real = start.toRealPath();
      return real.startsWith(path) ? real : null;
    } catch (NoSuchFileException | NotDirectoryException e) {
      return null;
    } catch (FileSystemException e) {
      if (String.valueOf(e.getReason()).contains(LINK_LOOP)
          || passesThroughFile(start, MAX_LINKS)) {
        return null;
      }
      throw e;
    }
  }

  /** Tells ENOTDIR, which has no exception of its own either, from an I/O error. */
  private static boolean passesThroughFile(Path path, int linksLeft) throws IOException {
    for (Path step = path; step != null; step = step.getParent()) {
      if (Files.exists(step)) {
        return !step.equals(path)
            && !Files.readAttributes(step, BasicFileAttributes.class).isDirectory();
      }
      if (linksLeft > 0 && Files.isSymbolicLink(step)) {
        return passesThroughFile(step.resolveSibling(Files.readSymbolicLink(step)), linksLeft - 1);
      }
    }
    return false;
  }

  OpenFolder open(Path realFolder) throws IOException {
    return OpenFolder.walk(path, realFolder);
  }

  /** Where links led a key, relative to the mount; empty if it crossed none. */
  String linkTarget(String key, Path real) {
    String target = path.relativize(real).toString();
    return target.equals(key) ? "" : target;
  }

  /** The cause of a failure, without the paths that the JDK puts in its messages. */
  static String describe(IOException failure) {
    return switch (failure) {
      case AccessDeniedException e -> "permission denied";
      case FileSystemException e when e.getReason() != null -> e.getReason();
      case FileSystemException e -> e.getClass().getSimpleName();
      default -> failure.toString();
    };
  }
}
