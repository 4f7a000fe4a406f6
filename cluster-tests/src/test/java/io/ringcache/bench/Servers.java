package io.ringcache.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.ringcache.harness.Child;
import io.ringcache.harness.FreePorts;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Starts servers on core 0, and times their starts. Everything else stays on core 1. */
final class Servers {
  private static final Pattern PEER_READY = Pattern.compile("ready pid=([\\d,]+) url=(\\S+)\n");
  private static final Duration INSTALL_LIMIT = Duration.ofMinutes(20);

  private Servers() {}

  static Server worker(Service worker, String runtime) throws Exception {
    return launch(worker, runtime, pinned(worker.command()));
  }

  /** A worker in the place of a client, on core 1. */
  static Server readingWorker(Service worker, String runtime) throws Exception {
    return launch(worker, runtime, worker.command());
  }

  private static Server launch(Service worker, String runtime, ProcessBuilder command)
      throws Exception {
    command.environment().put("RINGCACHE_RUNTIME", runtime);
    command.environment().put("RINGCACHE_OPTS", System.getenv().getOrDefault("RINGCACHE_OPTS", ""));
    URI web = worker.webEndpoint();
    long startNanos = System.nanoTime();
    Child process = worker.launch(command).process();
    Duration time = timeUntil(process, startNanos, Waiting.USUAL_LIMIT, () -> isReady(web));
    return new Server(Server.OURS, worker.uri("/data"), List.of(process.pid()), time);
  }

  static Server peer(Sandbox sandbox, Path script, String name, Path data) throws Exception {
    String port = Integer.toString(FreePorts.take(8));
    ProcessBuilder command = pinned(new ProcessBuilder("" + script, name, "" + data, port));
    long startNanos = System.nanoTime();
    Child process = sandbox.start(name, command);
    sandbox.<AutoCloseable>own(process::stop); // Killed outright, it would leave its cache behind.
    Duration time =
        timeUntil(
            process, startNanos, INSTALL_LIMIT, () -> PEER_READY.matcher(process.out()).find());
    if (process.log().contains("peer: installing")) {
      process.stop();
      return peer(sandbox, script, name, data);
    }
    Matcher ready = PEER_READY.matcher(process.out());
    var match = ready.results().findFirst().orElseThrow();
    List<Long> pids = Stream.of(match.group(1).split(",")).map(Long::valueOf).toList();
    return new Server(name, URI.create(match.group(2) + "/data"), pids, time);
  }

  private static ProcessBuilder pinned(ProcessBuilder command) {
    command.command().addAll(0, List.of("taskset", "-c", "0"));
    return command;
  }

  private static Duration timeUntil(
      Child process, long startNanos, Duration limit, Callable<Boolean> ready) throws Exception {
    while (!ready.call()) {
      if (!process.isAlive() || System.nanoTime() - startNanos > limit.toNanos()) {
        throw new IllegalStateException("no start: " + process);
      }
      Thread.sleep(2);
    }
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  /** On a bare socket, as an HTTP client's own delays would be a good part of the time. */
  private static boolean isReady(URI web) {
    try (Socket socket = new Socket(web.getHost(), web.getPort())) {
      socket.setSoTimeout(5000);
      socket
          .getOutputStream()
          .write("GET /q/health/ready HTTP/1.0\r\nHost: localhost\r\n\r\n".getBytes(US_ASCII));
      return new String(socket.getInputStream().readNBytes(12), US_ASCII).endsWith(" 200");
    } catch (IOException e) {
      return false;
    }
  }
}
