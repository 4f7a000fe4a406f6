package io.ringcache.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.ringcache.admin.OperationException;
import io.ringcache.config.ConfigException;
import io.ringcache.config.Hosts;
import io.ringcache.config.Keys;
import io.ringcache.config.PrivateFiles;
import io.ringcache.config.Settings;
import io.ringcache.trust.ClientTls;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * {@code process start} and {@code process stop}, for one service and one conf folder.
 *
 * <p>A service is known by its conf folder and its web port, and has a pid file and a log under the
 * user's state. A pid alone could by now be any process, so each service gets a mark on its command
 * line, and no signal is sent to a process without it.
 */
public final class BackgroundServices {
  private static final String MARK = "started.as";
  private static final Duration USUAL_JOIN = Duration.ofMillis(500);
  private static final Duration STOP_GRACE = Duration.ofSeconds(60);

  private final Service service;
  private final Settings settings;
  private final Path folder;
  private final String host;
  private final int webPort;
  private final Path pidFile;
  private final URI started;
  private final URI ready;

  public BackgroundServices(Service service, Settings settings) {
    this.service = service;
    this.settings = settings;
    folder = settings.stateFolder().resolve("run").resolve(nameFor(settings.confFolder()));
    host = Service.host(settings);
    webPort = settings.get(service.webPort());
    pidFile = folder.resolve(service + "-" + webPort + ".pid");
    String webUrl = ClientTls.scheme(settings) + "://" + Hosts.withPort(host, webPort);
    started = Service.probe(webUrl, "started");
    ready = Service.probe(webUrl, "ready");
  }

  private static String nameFor(Path confFolder) {
    String path = confFolder.normalize().toString();
    return UUID.nameUUIDFromBytes(path.getBytes(UTF_8)).toString().substring(0, 8);
  }

  /**
   * Starts the service, and returns a line to show once it is ready. If it does not get ready,
   * nothing is left running.
   *
   * @param checkEtcd throws if etcd cannot be used
   */
  public String start(Launcher launcher, Runnable checkEtcd) throws InterruptedException {
    Path log = folder.resolve(service + "-" + webPort + ".log");
    try (FileChannel lock =
        FileChannel.open(
            PrivateFolders.create(folder).resolve(pidFile.getFileName() + ".lock"),
            CREATE,
            WRITE)) {
      if (lock.tryLock() == null) {
        throw new OperationException(
            "Another command is starting this " + service + ". Wait for it to finish.");
      }
      Optional<ProcessHandle> running = find(pidFile);
      if (running.isPresent()) {
        throw new OperationException(
            "This %s is running (pid %d). To restart it, first run: ringcache process stop %s"
                .formatted(service, running.get().pid(), service));
      }
      // Otherwise another process's answer to the probe could pass for this one's.
      try (Ports ports = new Ports(host)) {
        ports.require(webPort, "Stop what uses it, or set " + service.webPort() + ".");
      }
      ProcessBuilder command =
          launcher.service(service, settings.confFolder(), Map.of(MARK, markOf(pidFile)));
      Child child = launcher.start("The " + service, command, Launcher.Tie.FREE, log);
      try {
        PrivateFiles.replace(pidFile, (child.process().pid() + "\n").getBytes(UTF_8));
        awaitReady(child, checkEtcd);
      } catch (IOException | RuntimeException e) {
        Child.stopAll(List.of(child), Duration.ofSeconds(1));
        Files.deleteIfExists(pidFile);
        throw e;
      }
      return "The %s is ready (pid %d). Its log is %s"
          .formatted(service, child.process().pid(), log);
    } catch (IOException e) {
      throw unusableFolder(e);
    }
  }

  private void awaitReady(Child child, Runnable checkEtcd) throws InterruptedException {
    child.require(started);
    if (child.await(ready, USUAL_JOIN)) {
      return;
    }
    try {
      checkEtcd.run();
    } catch (RuntimeException e) {
      // A worker that has been in the ring before serves without etcd.
      if (!child.await(ready, USUAL_JOIN)) {
        throw e;
      }
    }
    child.require(ready);
  }

  /** Stops the service, and returns the lines to show once it has ended. */
  public List<String> stop() throws InterruptedException {
    List<String> lines = new ArrayList<>();
    try {
      for (Path file : pidFilesToStop()) {
        Optional<ProcessHandle> running = find(file);
        if (running.isPresent()) {
          lines.add(stop(running.get(), file));
        }
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      throw unusableFolder(e);
    }
    if (!lines.isEmpty()) {
      return lines;
    }
    if (Child.isUp(started)) {
      throw new OperationException(
          ("The %s on port %d was not started by this user's `process start` with the conf folder %s."
                  + " Stop it where it was started, or send it SIGTERM.")
              .formatted(service, webPort, settings.confFolder()));
    }
    return List.of(
        "No %s is running with the conf folder %s".formatted(service, settings.confFolder()));
  }

  private String stop(ProcessHandle process, Path file) throws InterruptedException {
    Duration grace = STOP_GRACE.plus(settings.get(Keys.WORKER_STOP_DELAY));
    process.destroy();
    boolean clean = Polling.await(grace, () -> !isMarked(process, file));
    if (!clean) {
      process.destroyForcibly();
    }
    // It loses its mark just before its ports and locks. Where nothing reaps it, it seems to live
    // on.
    Polling.await(Duration.ofSeconds(1), () -> !process.isAlive());
    return clean
        ? "Stopped the %s (pid %d).".formatted(service, process.pid())
        : "Killed the %s (pid %d), as it had not stopped in %d s."
            .formatted(service, process.pid(), grace.toSeconds());
  }

  /** A port given to this command names one service. One from the file may have changed since. */
  private List<Path> pidFilesToStop() throws IOException {
    boolean givenToThisCommand =
        settings.isSet(service.webPort())
            && !settings
                .describe(service.webPort())
                .origin()
                .startsWith(settings.confFolder().toString());
    if (givenToThisCommand || find(pidFile).isPresent() || !Files.isDirectory(folder)) {
      return List.of(pidFile);
    }
    List<Path> files = new ArrayList<>();
    try (DirectoryStream<Path> all = Files.newDirectoryStream(folder, service + "-*.pid")) {
      all.forEach(files::add);
    }
    return files;
  }

  private Optional<ProcessHandle> find(Path file) throws IOException {
    try {
      return ProcessHandle.of(Long.parseLong(Files.readString(file).strip()))
          .filter(process -> isMarked(process, file));
    } catch (NoSuchFileException | NumberFormatException e) {
      return Optional.empty();
    }
  }

  private boolean isMarked(ProcessHandle process, Path file) {
    return process.info().commandLine().orElse("").contains("-D" + MARK + "=" + markOf(file));
  }

  private String markOf(Path file) {
    return folder.getFileName() + "/" + file.getFileName();
  }

  private ConfigException unusableFolder(IOException e) {
    return ConfigException.ofFile(
        "Cannot keep the pid file and the log in " + folder,
        e,
        "Make it writable, or set XDG_STATE_HOME.");
  }
}
