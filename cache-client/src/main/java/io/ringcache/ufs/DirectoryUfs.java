package io.ringcache.ufs;

import io.ringcache.object.ByteRange;
import io.ringcache.object.ListQuery;
import io.ringcache.object.Listing;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The regular files below a folder, as objects.
 *
 * <p>A key is first resolved to a real path, which must lie inside the mount, and that path is then
 * opened without following any link. No byte is read during the clock tick in which the file last
 * changed, so every later write shows in its timestamps, which are checked after each read.
 */
public final class DirectoryUfs implements Ufs {
  private static final int ATTEMPTS = 3;
  private static final long FOLDER_CACHE_BYTES = 32L << 20;

  private final Path folder;
  private final InstantSource clock;
  private final FolderCache folders;

  public DirectoryUfs(Path folder) {
    this(folder, InstantSource.system());
  }

  DirectoryUfs(Path folder, InstantSource clock) {
    this.folder = folder;
    this.clock = clock;
    this.folders = new FolderCache(FOLDER_CACHE_BYTES, clock);
  }

  @Override
  public ObjectInfo stat(String key) throws ReadException {
    return withFile(key, (parent, name, state, info) -> info);
  }

  @Override
  public UfsStream open(String key, ByteRange range, @Nullable ObjectInfo pin)
      throws ReadException {
    try {
      return withFile(
          key,
          (parent, name, state, info) -> {
            if (pin != null && !pin.isSameVersion(info)) {
              throw Failures.changed(key);
            }
            SeekableByteChannel channel = parent.read(name);
            try {
              if (!parent.stateOf(name).equals(state)) {
                throw Failures.changed(key);
              }
              ByteRange available = range.before(info.size());
              channel.position(available.start());
              return new FileStream(
                  key, parent.path().resolve(name), channel, state, info, available);
            } catch (IOException e) {
              channel.close();
              throw e;
            }
          });
    } catch (ReadException e) {
      throw pin != null && e.reason() == Reason.NOT_FOUND ? Failures.changed(key) : e;
    }
  }

  @Override
  public Listing list(ListQuery query) throws ReadException {
    return attempt(query.prefix(), root -> new DirectoryListing(root, folders, query).read());
  }

  @Override
  public void close() {
    folders.clear();
  }

  /** How often a folder's names have been read from the file system. */
  long folderReads() {
    return folders.reads();
  }

  private interface FileAction<T> {
    T apply(OpenFolder parent, Path name, FileState state, ObjectInfo info) throws IOException;
  }

  private <T> T withFile(String key, FileAction<T> action) throws ReadException {
    return attempt(
        key,
        root -> {
          Path real = root.resolve(key);
          if (real == null || real.equals(root.path())) {
            throw absent(key);
          }
          Path name = real.getFileName();
          try (OpenFolder parent = root.open(Objects.requireNonNull(real.getParent()))) {
            FileState state = parent.stateOf(name);
            if (state.kind() == FileState.Kind.FILE && state.awaitEndOfTick(clock.instant())) {
              state = parent.stateOf(name);
              state.awaitEndOfTick(clock.instant());
            }
            return switch (state.kind()) {
              case FILE ->
                  action.apply(
                      parent,
                      name,
                      state,
                      state.toInfo(root.linkTarget(key, real), clock.instant()));
              case LINK -> throw Failures.changed(key);
              case FOLDER, OTHER -> throw absent(key);
            };
          }
        });
  }

  /** A key is absent only if the mount is still there after the search. */
  private ReadException absent(String key) throws ReadException {
    MountRoot.of(folder);
    return Failures.notFound(key);
  }

  private interface RootAction<T> {
    T apply(MountRoot root) throws IOException;
  }

  /** Starts again if the tree changed between the check of a path and its use. */
  private <T> T attempt(String key, RootAction<T> action) throws ReadException {
    for (int attempt = 1; ; attempt++) {
      ReadException failure;
      try {
        return action.apply(MountRoot.of(folder));
      } catch (ReadException e) {
        if (e.reason() != Reason.CHANGED) {
          throw e;
        }
        failure = e;
      } catch (AccessDeniedException e) {
        throw new ReadException(Reason.DENIED, "no permission to read '" + key + "'", e);
      } catch (NoSuchFileException e) {
        failure = Failures.changed(key);
      } catch (IOException e) {
        failure = Failures.unreadable(key, e);
      } catch (DirectoryIteratorException e) {
        failure = Failures.unreadable(key, Objects.requireNonNull(e.getCause()));
      } catch (InvalidPathException e) {
        throw new ReadException(
            Reason.UFS_FAILED,
            "a file name cannot be written in this process's locale; run it with LC_ALL=C.UTF-8",
            e);
      }
      if (attempt == ATTEMPTS) {
        throw failure;
      }
    }
  }
}
