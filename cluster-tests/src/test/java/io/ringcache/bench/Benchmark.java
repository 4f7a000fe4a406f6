package io.ringcache.bench;

import io.ringcache.harness.Checkout;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.Http;
import io.ringcache.harness.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What the benchmarks share. */
abstract class Benchmark implements Callable<Integer> {
  /** Longer than ringcache waits before it caches a file that has just been written. */
  static final Duration IDLE_TIME = Duration.ofSeconds(3);

  @Option(names = "--rounds", paramLabel = "N", description = "Rounds to take the median of.")
  int rounds = 3;

  @Option(names = "--seed", paramLabel = "N", description = "Picks the names and sizes.")
  long seed = new Random().nextLong(1_000_000);

  @Option(names = "--runtime", paramLabel = "native|jvm", description = "The workers' runtime.")
  String runtime = "native";

  @Option(names = "-D", paramLabel = "KEY=VALUE", description = "A property for the workers.")
  private Map<String, String> properties = new LinkedHashMap<>();

  @Spec private CommandSpec spec;

  /** Returns the results, as Markdown. */
  abstract String measure() throws Exception;

  @Override
  public final Integer call() throws Exception {
    if (rounds < 1) {
      throw new ParameterException(spec.commandLine(), "--rounds is at least 1");
    }
    System.out.printf("Seed %d; the median of %d rounds; %s.%n%n", seed, rounds, runtime);
    System.out.print(measure());
    return 0;
  }

  interface Step {
    void in(Sandbox sandbox) throws Exception;
  }

  static void inSandbox(Step step) {
    try (Sandbox sandbox = new Sandbox()) {
      try {
        step.in(sandbox);
      } catch (Exception | AssertionError e) {
        sandbox.printLogs();
        throw new IllegalStateException(e.getMessage(), e);
      }
    }
  }

  final Cluster cluster(Sandbox sandbox) {
    // The peers are set to trust their copies for 30 days too.
    Cluster cluster = new Cluster(sandbox).set("metadata.ttl", "30day");
    properties.forEach((key, value) -> cluster.set(key.replaceFirst("^ringcache\\.", ""), value));
    return cluster;
  }

  /** Reads each object once, and checks its bytes. */
  static void warm(Server server, Map<String, Content> objects) {
    System.err.printf("warming %s (pid %s)%n", server.name(), server.pids());
    objects.forEach(
        (key, content) -> {
          try (InputStream body = Http.open(URI.create(server.bucket() + "/" + key)).body()) {
            content.assertRange(0, content.size(), body);
            body.readAllBytes();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /** Or the kernel would write the caches back in the middle of somebody's round. */
  static void flushDisks(Sandbox sandbox) {
    sandbox.start("sync", new ProcessBuilder("sync")).awaitExit(Duration.ofMinutes(10));
  }

  static Path peerScript() {
    String named = System.getenv("RINGCACHE_PEERS");
    Path folder = named != null ? Path.of(named) : Checkout.root().resolveSibling("shared/peers");
    Path script = folder.resolve("peer").toAbsolutePath();
    if (!Files.isExecutable(script)) {
      throw new IllegalStateException(
          "found no " + script + "; set RINGCACHE_PEERS, or give --peers none");
    }
    return script;
  }
}
