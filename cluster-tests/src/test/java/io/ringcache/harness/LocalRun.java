package io.ringcache.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** {@code bin/ringcache local} as the foreground job of a terminal. */
public final class LocalRun {
  // A group of its own, and SIGINT not ignored, which it is in the children of a background job.
  private static final String AS_A_JOB = "$SIG{INT} = 'DEFAULT'; setpgrp; exec @ARGV";
  private static final Pattern READY = Pattern.compile("\\bready\\b.*https?://");

  private final Child process;
  private final int port = FreePorts.take(12);

  /** Returns once it has said that it is ready. */
  public LocalRun(Sandbox sandbox, String... arguments) {
    process = launch(sandbox, port, arguments);
    process.await("ready", Waiting.USUAL_LIMIT, () -> READY.matcher(process.out()).find());
  }

  /** Starts it, and waits for nothing. */
  public static Child launch(Sandbox sandbox, int port, String... arguments) {
    ProcessBuilder command = sandbox.ringcache(List.of("local", "--port", "" + port));
    List<String> words = new ArrayList<>(List.of("perl", "-e", AS_A_JOB));
    words.addAll(command.command());
    words.addAll(List.of(arguments));
    command.environment().remove("RINGCACHE_CONF_DIR");
    command.environment().put("RINGCACHE_LOCAL_ETCD", Etcd.program());
    return sandbox.start("local", command.command(words));
  }

  public Child process() {
    return process;
  }

  public URI endpoint() {
    return Http.loopback(port);
  }

  /** The endpoints of all its workers, as it printed them. */
  public List<URI> endpoints() {
    return process
        .out()
        .lines()
        .filter(line -> line.strip().startsWith("Workers"))
        .flatMap(line -> Pattern.compile("http://\\S+").matcher(line).results())
        .map(match -> URI.create(match.group()))
        .toList();
  }

  /** Presses Ctrl-C, and checks that no process is left. */
  public Child.Exit interrupt() {
    List<ProcessHandle> started = process.descendants();
    process.signalGroup("INT");
    try {
      Child.Exit exit = process.awaitExit();
      Waiting.await("every process has ended")
          .untilAsserted(() -> assertThat(started).isNotEmpty().noneMatch(ProcessHandle::isAlive));
      return exit;
    } finally {
      started.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
