package io.ringcache.cli;

import io.ringcache.admin.ClusterAdmin;
import io.ringcache.admin.OperationException;
import io.ringcache.client.CacheClient;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.membership.Worker;
import io.ringcache.membership.WorkerStatus;
import io.ringcache.sigv4.AccessKey;
import io.ringcache.trust.ClientTls;
import io.ringcache.trust.ClusterSecret;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/** How the {@code fs} commands reach the workers. */
final class FsConnection {
  private static final int MAX_SEEDS = 4;

  interface Work {
    void run(CacheClient client) throws IOException;
  }

  @Option(
      names = "--worker",
      paramLabel = "HOST:PORT",
      description = "A worker's S3 port, to ask for the ring in place of etcd.")
  List<String> workers = new ArrayList<>();

  void use(Work work) {
    try (CacheClient client = builder(Surroundings.clusterSettings()).connect()) {
      work.run(client);
    } catch (IOException | UncheckedIOException e) {
      throw new OperationException(String.valueOf(e.getMessage()), e);
    }
  }

  private CacheClient.Builder builder(Settings settings) {
    List<String> seeds = workers.isEmpty() ? registered(settings) : workers;
    try {
      CacheClient.Builder builder = CacheClient.builder(seeds.toArray(String[]::new));
      key(settings).ifPresent(key -> builder.keys(key.id(), key.secret()));
      if (ClientTls.isOn(settings)) {
        builder.tls(
            settings.get(Keys.TLS_CA_FILE).orElse(null),
            settings.get(Keys.TLS_SERVER_NAME).orElse(null));
      }
      return builder;
    } catch (IllegalArgumentException e) {
      throw new OperationException("Cannot connect: " + e.getMessage() + ".", e);
    }
  }

  private static List<String> registered(Settings settings) {
    try (ClusterAdmin admin = ClusterAdmin.connect(settings)) {
      List<String> running =
          admin.nodes().workers().stream()
              .filter(worker -> worker.status() != WorkerStatus.OFFLINE)
              .sorted(Comparator.comparing(worker -> !worker.isOnline()))
              .limit(MAX_SEEDS)
              .map(Worker::dataAddress)
              .toList();
      if (running.isEmpty()) {
        throw new OperationException(
            "No worker is running. Start one with: ringcache process start worker");
      }
      return running;
    }
  }

  private static Optional<AccessKey> key(Settings settings) {
    Optional<AccessKey> own = AccessKey.configured(settings);
    return own.isPresent() || settings.get(Keys.S3_ANONYMOUS) || !ClusterSecret.isIn(settings)
        ? own
        : Optional.of(AccessKey.derivedFrom(ClusterSecret.load(settings)).getFirst());
  }
}
