package io.ringcache.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/** A process whose output goes to files. Closing it kills it and all that it started. */
public final class Child implements AutoCloseable {
  /** How a process ended. */
  public record Exit(int status, String out, String err) {
    /** Fails the test unless the status is 0. */
    public Exit succeeded() {
      assertThat(status).as("the exit status, after:%n%s%s", out, err).isZero();
      return this;
    }
  }

  private final String name;
  private final Process process;
  private final Path out;
  private final Path err;

  Child(String name, ProcessBuilder command, Path logs) {
    this.name = name;
    out = logs.resolve("out");
    err = logs.resolve("err");
    try {
      process = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public List<ProcessHandle> descendants() {
    return process.descendants().toList();
  }

  /** The file with the standard output, for when that is not text. */
  public Path outFile() {
    return out;
  }

  public String out() {
    return read(out);
  }

  /** The standard output, then the standard error. */
  public String log() {
    return read(out) + read(err);
  }

  /** Sends a signal by its name, such as {@code INT} or {@code STOP}. */
  public void signal(String signal) {
    send(signal, pid());
  }

  /** Signals the process group that it leads, as a terminal does. */
  public void signalGroup(String signal) {
    send(signal, -pid());
  }

  /** Lets it open no more files or sockets, until the result is run. Needs Linux. */
  public Runnable forbidNewDescriptors() {
    String usual = Shell.run("prlimit --pid $1 --nofile --output SOFT --noheadings", pid()).strip();
    Shell.run("prlimit --pid $1 --nofile=3:", pid());
    return () -> Shell.run("prlimit --pid $1 --nofile=$2:", pid(), usual);
  }

  private void send(String signal, long target) {
    assertThat(isAlive()).as("%s is running", name).isTrue();
    try {
      Process kill =
          new ProcessBuilder(
                  "bash", "-c", "kill -s \"$0\" -- \"$1\"", signal, Long.toString(target))
              .start();
      assertThat(kill.onExit().join().exitValue()).as("kill -s %s", signal).isZero();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits for a condition, but fails at once if the process ends. */
  public void await(String what, Duration limit, Callable<Boolean> condition) {
    Waiting.upTo(limit, name + ": " + what)
        .failFast(name + " ended while waiting: " + what, () -> !isAlive())
        .until(condition);
  }

  public Exit awaitExit() {
    return awaitExit(Waiting.USUAL_LIMIT);
  }

  public Exit awaitExit(Duration limit) {
    try {
      assertThat(process.waitFor(limit.toMillis(), MILLISECONDS))
          .as("%s ends within %s", name, limit)
          .isTrue();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(e);
    }
    return new Exit(process.exitValue(), read(out), read(err));
  }

  /** SIGTERM, and waits for the end. */
  public Exit stop() {
    process.destroy();
    return awaitExit();
  }

  /** SIGKILL, and waits for the end. */
  public void kill() {
    List<ProcessHandle> descendants = isAlive() ? descendants() : List.of();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  @Override
  public void close() {
    kill();
  }

  @Override
  public String toString() {
    return name + (isAlive() ? ", running" : ", ended with " + process.exitValue());
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
