package io.ringcache.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.ringcache.admin.OperationException;
import io.ringcache.config.ConfigException;
import io.ringcache.config.PrivateFiles;
import io.ringcache.config.Settings;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;

/** The folder in which {@code local} keeps its cluster between runs, held by one run at a time. */
public final class LocalState implements AutoCloseable {
  private static final String FORMAT_FILE = "local.format";
  private static final String FORMAT = "ringcache local 1";
  private static final String LOCK_FILE = "local.lock";
  private static final List<String> PARTS = List.of("conf", "etcd", "logs", "sample", "workers");

  // Two bytes of the lock file, so that a command that looks for a run is never taken for one.
  private static final long OWNER_BYTE = 0;
  private static final long RUNNING_BYTE = 1;

  private final Path folder;
  private final FileChannel lock;

  private LocalState(Path folder, FileChannel lock) {
    this.folder = folder;
    this.lock = lock;
  }

  public static Path defaultFolder(Settings settings) {
    return settings.stateFolder().resolve("local");
  }

  public static Path confFolder(Path stateFolder) {
    return stateFolder.resolve("conf");
  }

  /** Whether another process is running {@code local} on this state. */
  public static boolean isRunning(Path folder) {
    try (FileChannel lock = FileChannel.open(folder.resolve(LOCK_FILE), READ)) {
      return lock.tryLock(RUNNING_BYTE, 1, true) == null;
    } catch (IOException e) {
      return false;
    }
  }

  /** Takes the state, and makes it if need be. */
  public static LocalState open(Path folder) {
    // A comma would split the cache folder's path in two.
    if (folder.toString().contains(",")) {
      throw new OperationException(
          "The state's path, " + folder + ", has a comma. Give another --state.");
    }
    try {
      return lock(folder);
    } catch (IOException e) {
      throw unusable(folder, e);
    }
  }

  ConfigException unusable(IOException cause) {
    return unusable(folder, cause);
  }

  private static ConfigException unusable(Path folder, IOException cause) {
    return ConfigException.ofFile(
        "Cannot keep the state in " + folder,
        cause,
        "Give --state a folder that you can write to.");
  }

  private static LocalState lock(Path folder) throws IOException {
    claim(folder);
    FileChannel lock = FileChannel.open(folder.resolve(LOCK_FILE), CREATE, WRITE);
    if (lock.tryLock(OWNER_BYTE, 1, false) == null) {
      lock.close();
      throw new OperationException(
          "Another `ringcache local` is running on %s. Stop it, or give this one its own --state and --port."
              .formatted(folder));
    }
    lock.lock(RUNNING_BYTE, 1, false);
    for (String part : PARTS) {
      PrivateFolders.create(folder.resolve(part));
    }
    return new LocalState(folder, lock);
  }

  /**
   * Marks the folder as a state. Other files in it, and then its mode too, are left as they are.
   */
  private static void claim(Path folder) throws IOException {
    Path formatFile = Files.createDirectories(folder).resolve(FORMAT_FILE);
    if (Files.exists(formatFile)) {
      if (!Files.readString(formatFile).strip().equals(FORMAT)) {
        throw new OperationException(
            "%s is the state of another release of ringcache. Remove it, or give another --state."
                .formatted(folder));
      }
      return;
    }
    for (String part : PARTS) {
      if (Files.exists(folder.resolve(part))) {
        throw new OperationException(
            "%s holds a '%s' that is not from `ringcache local`. Give --state a new or empty folder."
                .formatted(folder, part));
      }
    }
    try (Stream<Path> entries = Files.list(folder)) {
      if (entries.findAny().isEmpty()) {
        PrivateFolders.create(folder);
      }
    }
    PrivateFiles.replace(formatFile, (FORMAT + "\n").getBytes(UTF_8));
  }

  public Path conf() {
    return confFolder(folder);
  }

  Path etcd() {
    return folder.resolve("etcd");
  }

  /** A folder of a few generated files. */
  public Path sample() {
    Path sample = folder.resolve("sample");
    try {
      Sample.fill(sample);
    } catch (IOException e) {
      throw unusable(e);
    }
    return sample;
  }

  public Path logs() {
    return folder.resolve("logs");
  }

  /** Workers are numbered from 1. */
  Path identity(int worker) {
    return folder.resolve("workers/" + worker + "/identity");
  }

  Path cache(int worker) {
    return folder.resolve("workers/" + worker + "/cache");
  }

  /** The file with this cluster's own secret, which the first run makes. */
  Path secret() throws IOException {
    Path file = conf().resolve("cluster_secret");
    if (Files.notExists(file)) {
      PrivateFiles.replace(
          file, (UUID.randomUUID() + "-" + UUID.randomUUID() + "\n").getBytes(UTF_8));
    }
    return file;
  }

  /** Writes the properties by which other commands find this run. */
  void writeConf(Map<String, String> values) throws IOException {
    Properties properties = new Properties();
    properties.putAll(values);
    StringWriter text = new StringWriter();
    properties.store(
        text, " `ringcache local` writes this at each start. Give it your own properties with -D.");
    PrivateFiles.replace(
        conf().resolve("ringcache-site.properties"), text.toString().getBytes(UTF_8));
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
