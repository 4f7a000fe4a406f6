package io.ringcache.lifecycle;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;

import io.ringcache.config.ConfigException;
import io.ringcache.config.Keys;
import io.ringcache.config.TextFiles;
import io.ringcache.membership.WorkerIds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The file that holds a worker's UUID, and with it the worker's place in the ring. */
final class IdentityFile {
  private IdentityFile() {}

  /** The file's UUID. A missing or empty file is given the cache's stamp, or else a new UUID. */
  static UUID resolve(Path file, Optional<UUID> stamp) {
    if (Files.isDirectory(file)) {
      throw new ConfigException(
          ("The identity file %s is a directory, as Docker makes when a mounted file is missing."
                  + " Remove it, create an empty file there with `touch`, and start again.")
              .formatted(file));
    }
    String text = read(file);
    List<String> lines =
        text.lines().map(line -> line.split("#", 2)[0].strip()).filter(l -> !l.isEmpty()).toList();
    if (lines.isEmpty()) {
      UUID id = stamp.orElseGet(UUID::randomUUID);
      append(file, (text.isEmpty() || text.endsWith("\n") ? "" : "\n") + id + "\n");
      return id;
    }
    // What it holds is not shown: the path may name a file of secrets by mistake.
    return WorkerIds.parse(String.join("\n", lines))
        .orElseThrow(
            () ->
                new ConfigException(
                    ("The identity file %s holds something other than one UUID. Write this worker's"
                            + " UUID in it, as `ringcache info nodes` shows it, or empty the file.")
                        .formatted(file)));
  }

  private static String read(Path file) {
    try {
      return Files.exists(file) ? TextFiles.read(file) : "";
    } catch (IOException e) {
      throw ConfigException.ofFile(
          "Cannot read the identity file " + file,
          e,
          "It must be a readable UTF-8 file that is empty or holds one UUID.");
    }
  }

  // In place, not by a rename, which cannot replace a bind-mounted file.
  private static void append(Path file, String text) {
    try {
      Path folder = file.getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Files.writeString(file, text, CREATE, APPEND, SYNC);
    } catch (IOException e) {
      throw ConfigException.ofFile(
          "Cannot write the identity file " + file,
          e,
          "Make it writable, write a UUID in it yourself, or change %s."
              .formatted(Keys.IDENTITY_FILE));
    }
  }
}
