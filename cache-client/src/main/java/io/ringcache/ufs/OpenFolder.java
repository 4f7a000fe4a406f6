package io.ringcache.ufs;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;

import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.BasicFileAttributeView;
import java.util.Set;

/**
 * A handle on a folder that was reached from a mount's root without following a link.
 *
 * <p>Each step is an {@code openat} with {@code O_NOFOLLOW}, so a link that is swapped in after a
 * path was checked makes the step fail. Where the JDK has no {@link SecureDirectoryStream}, only
 * the last name is protected in this way. For one thread at a time.
 */
final class OpenFolder implements Closeable {
  private static final int STAT_ATTEMPTS = 8;

  private final Path path;
  private final DirectoryStream<Path> stream;

  private OpenFolder(Path path, DirectoryStream<Path> stream) {
    this.path = path;
    this.stream = stream;
  }

  /** Opens {@code folder}, which is {@code root} or below it. Both are real paths. */
  @SuppressWarnings("StreamResourceLeak") // The result owns the stream.
  static OpenFolder walk(Path root, Path folder) throws IOException {
    OpenFolder current = new OpenFolder(root, Files.newDirectoryStream(root));
    for (int i = root.getNameCount(); i < folder.getNameCount(); i++) {
      try (OpenFolder parent = current) {
        current = parent.child(folder.getName(i));
      }
    }
    return current;
  }

  @SuppressWarnings("StreamResourceLeak") // The result owns the stream.
  private OpenFolder child(Path name) throws IOException {
    Path child = path.resolve(name);
    return new OpenFolder(
        child,
        stream instanceof SecureDirectoryStream<Path> secure
            ? secure.newDirectoryStream(name, NOFOLLOW_LINKS)
            : Files.newDirectoryStream(child));
  }

  Path path() {
    return path;
  }

  /** The entries, in no order. They can be gone through once. */
  Iterable<Path> entries() {
    return stream;
  }

  /** The state of the folder itself. */
  FileState state() throws IOException {
    return stateOf(Path.of("."));
  }

  /** The JDK gives a ctime only by path, so the handle confirms that the path led to its entry. */
  FileState stateOf(Path name) throws IOException {
    for (int attempt = 0; attempt < STAT_ATTEMPTS; attempt++) {
      FileState state = FileState.of(path.resolve(name));
      if (!(stream instanceof SecureDirectoryStream<Path> secure)
          || state.identity().equals(identityOf(secure, name))) {
        return state;
      }
    }
    throw new ReadException(Reason.CHANGED, "a file or its folder is being replaced");
  }

  private static Object identityOf(SecureDirectoryStream<Path> folder, Path name)
      throws IOException {
    return folder
        .getFileAttributeView(name, BasicFileAttributeView.class, NOFOLLOW_LINKS)
        .readAttributes()
        .fileKey();
  }

  SeekableByteChannel read(Path name) throws IOException {
    Set<OpenOption> options = Set.of(READ, NOFOLLOW_LINKS);
    return stream instanceof SecureDirectoryStream<Path> secure
        ? secure.newByteChannel(name, options)
        : Files.newByteChannel(path.resolve(name), options);
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }
}
