package io.ringcache.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringcache.admin.OperationException;
import io.ringcache.trust.ClientTls;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A process that this one started, and the file that takes its output. */
record Child(String name, Process process, Path log) {
  /** Generous, for many JVMs that start together on few cores. */
  static final Duration START_LIMIT = Duration.ofMinutes(3);

  private static final int PROBE_TIMEOUT_MILLIS = 1000;
  private static final String CAUSE_PREFIX = "ringcache: ";
  private static final int LAST_WORDS_BYTES = 4096;

  /** Waits until the probe answers 200, and fails if it does not. */
  void require(URI probe) throws InterruptedException {
    if (!await(probe, START_LIMIT)) {
      throw failure("did not come up in " + START_LIMIT.toSeconds() + " s");
    }
  }

  /** Returns whether the probe answered 200 within the limit. Fails if the process ends first. */
  boolean await(URI probe, Duration limit) throws InterruptedException {
    boolean settled = Polling.await(limit, () -> !process.isAlive() || isUp(probe));
    if (!process.isAlive()) {
      throw failure("did not start (exit status " + process.exitValue() + ")");
    }
    return settled;
  }

  static boolean isUp(URI probe) {
    try {
      HttpURLConnection call = (HttpURLConnection) probe.toURL().openConnection(Proxy.NO_PROXY);
      ClientTls.skipIdentityCheck(call);
      call.setConnectTimeout(PROBE_TIMEOUT_MILLIS);
      call.setReadTimeout(PROBE_TIMEOUT_MILLIS);
      try {
        return call.getResponseCode() == HttpURLConnection.HTTP_OK;
      } finally {
        call.disconnect();
      }
    } catch (IOException e) {
      return false;
    }
  }

  private OperationException failure(String what) {
    return new OperationException("%s %s: %s%nIts log is %s".formatted(name, what, cause(), log));
  }

  /** A service that cannot start says why, and may log more as it stops. etcd ends with it. */
  private String cause() {
    try (InputStream in = Files.newInputStream(log)) {
      in.skipNBytes(Math.max(0, Files.size(log) - LAST_WORDS_BYTES));
      List<String> lines =
          new String(in.readNBytes(LAST_WORDS_BYTES), UTF_8).strip().lines().toList();
      return lines.reversed().stream()
          .filter(line -> line.startsWith(CAUSE_PREFIX))
          .map(line -> line.substring(CAUSE_PREFIX.length()))
          .findFirst()
          .orElseGet(() -> lines.isEmpty() ? "it said nothing." : lines.getLast());
    } catch (IOException e) {
      return "its log cannot be read.";
    }
  }

  /** Asks them all to stop, and kills those that are still there after the grace. */
  static void stopAll(List<Child> children, Duration grace) throws InterruptedException {
    children.forEach(child -> child.process.toHandle().destroy());
    Polling.await(grace, () -> children.stream().noneMatch(child -> child.process.isAlive()));
    for (Child child : children) {
      child.process.destroyForcibly().waitFor(5, TimeUnit.SECONDS);
    }
  }
}
