package io.ringcache.cli;

import com.google.common.base.Throwables;
import io.ringcache.admin.OperationException;
import io.ringcache.client.CacheClient;
import io.ringcache.client.CacheObject;
import io.ringcache.client.Entry;
import io.ringcache.config.Values;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import java.io.IOException;
import java.util.Iterator;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a typed path names. Where a file and a folder share a name, a final slash picks the folder.
 */
record FsTarget(CacheClient client, String path) {
  private static final int FILES_AT_ONCE = 8;

  interface FileAction {
    void run(Entry file) throws IOException;
  }

  /** Null for a folder. It fails if there is neither. */
  @Nullable CacheObject fileOrNull() throws IOException {
    String resolved = client.resolve(path);
    boolean isMount = resolved.indexOf('/', 1) == resolved.length() - 1;
    if (!resolved.endsWith("/")) {
      try {
        return client.open(resolved);
      } catch (ReadException e) {
        if (e.reason() != Reason.NOT_FOUND) {
          throw e;
        }
      }
    }
    if (!isMount && client.list(resolved).findAny().isEmpty()) {
      throw new OperationException(
          "There is no file or folder %s. To see what there is, run: ringcache fs ls"
              .formatted(Values.quote(resolved)));
    }
    return null;
  }

  /** The file itself, or what the folder holds. */
  Stream<Entry> entries(boolean recursive) throws IOException {
    if (path.equals("/") && !recursive) {
      return client.list(path);
    }
    CacheObject file = fileOrNull();
    if (file == null) {
      return recursive ? client.listTree(path) : client.list(path);
    }
    ObjectInfo info = file.info();
    return Stream.of(new Entry(file.path(), false, info.size(), info.etag(), info.lastModified()));
  }

  /** Acts on several files at once, and starts no more after a failure. */
  void forEachFile(FileAction action) throws IOException {
    Iterator<Entry> files = entries(true).iterator();
    Semaphore free = new Semaphore(FILES_AT_ONCE);
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    try (ExecutorService threads = Executors.newFixedThreadPool(FILES_AT_ONCE)) {
      while (failure.get() == null && files.hasNext()) {
        Entry file = files.next();
        free.acquireUninterruptibly();
        threads.execute(
            () -> {
              try {
                action.run(file);
              } catch (IOException | RuntimeException | Error e) {
                failure.compareAndSet(null, e);
              } finally {
                free.release();
              }
            });
      }
    }
    Throwable first = failure.get();
    if (first != null) {
      Throwables.throwIfUnchecked(first);
      throw (IOException) first;
    }
  }
}
