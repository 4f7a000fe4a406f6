package io.ringcache.cli;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import io.ringcache.admin.OperationException;
import io.ringcache.admin.Sizes;
import io.ringcache.client.CacheClient;
import io.ringcache.client.CacheObject;
import io.ringcache.client.ObjectStream;
import io.ringcache.config.ConfigException;
import io.ringcache.config.Values;
import io.ringcache.object.ReadException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Copies out of the cache. A local file gets its name only once it is whole. */
final class FsCopy {
  private static final int BUFFER_BYTES = 256 * 1024;

  private final CacheClient client;
  private final ProgressBar bar;
  private final long totalBytes;
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong files = new AtomicLong();
  private final Set<Path> unfinished = ConcurrentHashMap.newKeySet();

  private FsCopy(CacheClient client, ProgressBar bar, long totalBytes) {
    this.client = client;
    this.bar = bar;
    this.totalBytes = totalBytes;
  }

  static void toStandardOutput(CacheClient client, List<String> paths) throws IOException {
    for (String path : paths) {
      try (ObjectStream in = read(client, path);
          ProgressBar bar =
              ProgressBar.isTerminal(1) ? ProgressBar.hidden() : new ProgressBar("Reading")) {
        new FsCopy(client, bar, in.info().size()).pump(in, new FsOutput());
      } catch (FsOutput.ReaderGone e) {
        return;
      }
    }
  }

  private static ObjectStream read(CacheClient client, String path) throws IOException {
    try {
      return client.read(path);
    } catch (ReadException e) {
      if (e.reason() == ReadException.Reason.NOT_FOUND
          && new FsTarget(client, path).fileOrNull() == null) {
        throw new OperationException(path + " is a folder. Name a file in it.", e);
      }
      throw e;
    }
  }

  /**
   * As with {@code cp}, a destination that is a folder gets a copy inside it. Returns a summary.
   */
  static String toLocal(FsTarget source, String destination, boolean recursive) throws IOException {
    Path typed = localPath(destination);
    CacheObject file = source.fileOrNull();
    if (file == null && !recursive) {
      throw new OperationException(source.path() + " is a folder. To copy all of it, add -R.");
    }
    String root = source.client().resolve(source.path()).replaceFirst("/$", "");
    Path target =
        Files.isDirectory(typed) || destination.endsWith("/")
            ? below(typed, root.substring(root.lastIndexOf('/') + 1))
            : typed;
    Path parent = target.getParent();
    if (parent != null && !Files.isDirectory(parent)) {
      throw new OperationException(
          "There is no folder %s on this host. Make it first. The cache itself is read-only."
              .formatted(parent));
    }
    try (ProgressBar bar = new ProgressBar("Copying")) {
      long total = file == null ? ProgressBar.UNKNOWN_TOTAL : file.info().size();
      FsCopy copy = new FsCopy(source.client(), bar, total);
      Runtime.getRuntime().addShutdownHook(new Thread(copy::removeUnfinished));
      source.forEachFile(
          entry ->
              copy.save(
                  entry.path(),
                  file != null
                      ? target
                      : below(target, entry.path().substring(root.length() + 1))));
      return "Copied %d %s, %s."
          .formatted(
              copy.files.get(),
              copy.files.get() == 1 ? "file" : "files",
              Sizes.rounded(copy.bytes.get()));
    }
  }

  private static Path localPath(String destination) {
    String path = destination.replaceFirst("^file://(?=/)", "");
    if (path.isEmpty() || path.matches("(?s)\\w+://.*")) {
      throw new OperationException(
          "The cache is read-only, so the destination must be a path on this host, not %s."
              .formatted(Values.quote(destination)));
    }
    return Path.of(path).toAbsolutePath();
  }

  /** A key is any text, and must neither lead out of the folder nor take another key's file. */
  private static Path below(Path folder, String key) {
    if (!key.isEmpty()
        && Arrays.stream(key.replaceFirst("/$", "").split("/", -1))
            .anyMatch(name -> name.matches("\\.{0,2}") || name.contains("\0"))) {
      throw new OperationException(
          "%s cannot be the name of a local file. Copy that object by itself, under another name."
              .formatted(Values.quote(key)));
    }
    return folder.resolve(key);
  }

  private void save(String path, Path target) throws IOException {
    try {
      if (path.endsWith("/")) {
        Files.createDirectories(target);
        return;
      }
      try (ObjectStream in = client.read(path)) {
        write(in, target);
      }
      files.incrementAndGet();
    } catch (ReadException e) {
      throw new IOException("Cannot copy " + path + ": " + e.getMessage(), e);
    } catch (IOException e) {
      throw ConfigException.ofFile("Cannot write " + target, e, "Choose another destination.");
    }
  }

  private void write(ObjectStream in, Path target) throws IOException {
    if (Files.exists(target) && !Files.isRegularFile(target)) {
      // A device or a pipe, which a rename would replace.
      try (OutputStream out = Files.newOutputStream(target)) {
        pump(in, out);
      }
      return;
    }
    Path real = Files.exists(target) ? target.toRealPath() : target;
    Path partial = real.resolveSibling(".ringcache-" + UUID.randomUUID());
    Files.createDirectories(partial.getParent());
    unfinished.add(partial);
    try {
      try (OutputStream out = Files.newOutputStream(partial, CREATE_NEW)) {
        if (Files.exists(real)) {
          Files.setPosixFilePermissions(partial, Files.getPosixFilePermissions(real));
        }
        pump(in, out);
      }
      Files.move(partial, real, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
      unfinished.remove(partial);
    }
  }

  private void pump(ObjectStream in, OutputStream out) throws IOException {
    byte[] buffer = new byte[Math.clamp(in.info().size(), 1, BUFFER_BYTES)];
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      out.write(buffer, 0, count);
      bar.update(bytes.addAndGet(count), totalBytes);
    }
  }

  private void removeUnfinished() {
    unfinished.forEach(partial -> partial.toFile().delete());
  }
}
