package io.ringcache.config;

import static io.ringcache.config.Values.choice;
import static io.ringcache.config.Values.durationBetween;
import static io.ringcache.config.Values.integerBetween;
import static io.ringcache.config.Values.listOf;
import static io.ringcache.config.Values.sizeBetween;

import io.ringcache.ring.Provider;
import io.ringcache.ring.RingSettings;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.event.Level;

/** Every property. A test keeps docs/configuration.md in step with this list. */
public final class Keys {
  private static final List<Key<?>> ALL = new ArrayList<>();

  public static final Key<Boolean> RING_DYNAMIC =
      add(
          Key.of(
              "user.dynamic.consistent.hash.ring.enabled",
              "true",
              Values::bool,
              "Whether a worker leaves the ring when its lease ends. `false` is the static ring."));
  public static final Key<Integer> RING_TOKENS =
      add(
          Key.of(
              "user.worker.selection.policy.consistent.hash.virtual.node.count.per.worker",
              "2000",
              integerBetween(1, RingSettings.MAX_TOKENS_PER_WORKER),
              "Tokens (virtual nodes) for each worker, up to 100,000."));
  public static final Key<Provider> RING_PROVIDER =
      add(
          Key.of(
              "user.worker.selection.policy.consistent.hash.provider.impl",
              "DEFAULT",
              choice(Provider.values()),
              "`DEFAULT` gives equal shares; `CAPACITY` gives shares in proportion to cache size."));
  public static final Key<Long> STRIPE_SIZE =
      add(
          Key.of(
              "ring.stripe.size",
              "64MB",
              sizeBetween("4KB", "1TB"),
              "How much of an object is placed on one worker. A multiple of the page size."));
  public static final Key<Duration> FAILURE_TIMEOUT =
      add(
          Key.of(
              "worker.failure.detection.timeout",
              "15s",
              durationBetween("2s", "1day"),
              "How long a lease outlives its last renewal. At least 2s; rounded up to whole seconds."));
  public static final Key<Duration> REFRESH_INTERVAL =
      add(
          Key.of(
              "user.worker.list.refresh.interval",
              "45s",
              durationBetween("100ms", "1day"),
              "How often a process checks that it has missed no change of the ring."));
  public static final Key<Path> IDENTITY_FILE =
      add(
          Key.of(
              "worker.identity.uuid.file.path",
              "<conf>/worker_identity",
              Values::path,
              "The file that holds the worker's UUID."));

  public static final Key<List<URI>> ETCD_ENDPOINTS =
      add(
          Key.of(
              "etcd.endpoints",
              "http://127.0.0.1:2379",
              Values::endpoints,
              "etcd's client URLs, comma-separated; all `http` or all `https`."));
  public static final Key<Optional<String>> ETCD_USERNAME =
      add(Key.optional("etcd.username", text -> text, "The etcd user."));
  public static final Key<Optional<String>> ETCD_PASSWORD =
      add(Key.secret("etcd.password", "That user's password."));
  public static final Key<Optional<Path>> ETCD_CA_FILE =
      add(
          Key.optional(
              "etcd.tls.ca.file",
              Values::path,
              "PEM certificates that vouch for etcd, in place of the system's."));
  public static final Key<Optional<Path>> ETCD_CERT_FILE =
      add(
          Key.optional(
              "etcd.tls.cert.file", Values::path, "A PEM client certificate to show to etcd."));
  public static final Key<Optional<Path>> ETCD_KEY_FILE =
      add(
          Key.optional(
              "etcd.tls.key.file",
              Values::path,
              "That certificate's private key, as PKCS #8 PEM."));

  public static final Key<String> CLUSTER_NAME =
      add(
          Key.of(
              "cluster.name",
              "default",
              Values::name,
              "Clusters with different names can share one etcd."));
  public static final Key<Optional<String>> CLUSTER_SECRET =
      add(
          Key.secret(
              "cluster.secret",
              "Signs records and calls. At least 16 characters. A single host generates its own."));
  public static final Key<Optional<Path>> CLUSTER_SECRET_FILE =
      add(
          Key.optional(
              "cluster.secret.file",
              Values::path,
              "A file that holds the secret instead. Any further lines are secrets that are also accepted, or `#` comments."));
  public static final Key<Optional<String>> CLUSTER_SECRET_PREVIOUS =
      add(
          Key.secret(
              "cluster.secret.previous", "A second secret that is accepted, during a rotation."));
  public static final Key<Optional<Integer>> EXPECTED_WORKERS =
      add(
          Key.optional(
              "cluster.expected.workers",
              integerBetween(0, 65535),
              "How many workers there should be, for `ringcache_workers_expected`."));

  public static final Key<List<Path>> PAGE_STORE_DIRS =
      add(
          Key.of(
              "worker.page.store.dirs",
              "<state>/cache",
              listOf(Values::path),
              "Cache folders, comma-separated."));
  public static final Key<List<Long>> PAGE_STORE_SIZES =
      add(
          Key.of(
              "worker.page.store.sizes",
              "10GB",
              listOf(sizeBetween("1MB", "1PB")),
              "A size for each cache folder, or one size that each of them has."));
  public static final Key<Integer> PAGE_SIZE =
      add(
          Key.of(
              "worker.page.store.page.size",
              "1MB",
              sizeBetween("4KB", "64MB").andThen(Math::toIntExact),
              "The unit of caching, from 4KB to 64MB. Fixed when the cluster is created."));
  public static final Key<Duration> METADATA_TTL =
      add(
          Key.of(
              "metadata.ttl",
              "60s",
              durationBetween("0", "36500day"),
              "How long an object's size and version are trusted before the UFS is asked again."));
  public static final Key<Integer> UFS_CONCURRENCY =
      add(
          Key.of(
              "underfs.concurrency",
              "64",
              integerBetween(1, 4096),
              "The most requests that one worker has open to the UFS."));

  public static final Key<Long> HANDOFF_BANDWIDTH =
      add(
          Key.of(
              "handoff.bandwidth",
              "0",
              sizeBetween("0", "1PB"),
              "The most bytes a second that one worker hands over. `0` is no limit. Handoff always yields to reads."));
  public static final Key<Duration> JOB_RETENTION =
      add(
          Key.of(
              "job.retention.time",
              "1day",
              durationBetween("1s", "365day"),
              "How long a finished job stays in `job list`."));

  public static final Key<Optional<String>> BIND_HOST =
      add(
          Key.optional(
              "bind.host",
              Hosts::parse,
              "The address to listen on. Unset: loopback while etcd is on loopback, else every address."));
  public static final Key<Optional<String>> WORKER_HOSTNAME =
      add(
          Key.optional(
              "worker.hostname",
              Hosts::parse,
              "The name or address that others use for this worker. Unset: the bind address, or else the one that leads to etcd."));
  public static final Key<Integer> WORKER_REST_PORT =
      add(Key.of("worker.rest.port", "29998", Values::port, "The worker's S3 and data port."));
  public static final Key<Integer> WORKER_WEB_PORT =
      add(
          Key.of(
              "worker.web.port",
              "30000",
              Values::port,
              "The worker's port for probes, metrics and gRPC."));
  public static final Key<Integer> COORDINATOR_WEB_PORT =
      add(
          Key.of(
              "coordinator.web.port",
              "19999",
              Values::port,
              "The coordinator's port for probes, metrics, the REST API and the ring page."));
  public static final Key<Duration> WORKER_STOP_DELAY =
      add(
          Key.of(
              "worker.stop.delay",
              "0s",
              durationBetween("0", "1hr"),
              "How long a stopping worker serves on after it turns unready, for a load balancer to notice."));

  public static final Key<Optional<String>> S3_ACCESS_KEY =
      add(
          Key.optional(
              "s3.access.key", text -> text, "The access key that S3 clients must sign with."));
  public static final Key<Optional<String>> S3_SECRET_KEY =
      add(Key.secret("s3.secret.key", "Its secret key."));
  public static final Key<Boolean> S3_ANONYMOUS =
      add(
          Key.of(
              "s3.anonymous",
              "false",
              Values::bool,
              "Lets anyone who can reach a worker read. Loopback without keys is always anonymous."));

  public static final Key<Optional<Path>> S3_KEYS_FILE =
      add(
          Key.optional(
              "s3.keys.file",
              Values::path,
              "A file of further key pairs, each with the mounts that it may read. Changes need no restart."));

  public static final Key<Optional<List<String>>> S3_DOMAINS =
      add(
          Key.optional(
              "s3.domains",
              listOf(Hosts::parse),
              "Domains, comma-separated, under which `BUCKET.domain` names a bucket (virtual-host style)."));

  public static final Key<Integer> S3_MAX_CONNECTIONS =
      add(
          Key.of(
              "s3.max.connections",
              "16384",
              integerBetween(1, 1_000_000),
              "The most connections that a worker's S3 port holds, other workers' included."));

  public static final Key<Duration> S3_IDLE_TIMEOUT =
      add(
          Key.of(
              "s3.idle.timeout",
              "5min",
              durationBetween("1s", "1day"),
              "How long a connection may neither ask nor take a byte."));

  public static final Key<Optional<Path>> TLS_CERT_FILE =
      add(
          Key.optional(
              "tls.cert.file",
              Values::path,
              "The service's PEM certificate, then its chain. Any `tls.` property turns TLS on for every port."));

  public static final Key<Optional<Path>> TLS_KEY_FILE =
      add(Key.optional("tls.key.file", Values::path, "Its RSA or EC private key, as PEM."));

  public static final Key<Optional<Path>> TLS_CA_FILE =
      add(
          Key.optional(
              "tls.ca.file",
              Values::path,
              "PEM certificates that vouch for the services, in place of the system's."));

  public static final Key<Optional<String>> TLS_SERVER_NAME =
      add(
          Key.optional(
              "tls.server.name",
              Hosts::parse,
              "The name to expect in every worker's certificate. Unset: the worker's own host name or address."));

  public static final Key<Level> LOG_LEVEL =
      add(
          Key.of(
              "log.level",
              "INFO",
              choice(Level.values()),
              "How much a service logs: `ERROR`, `WARN`, `INFO`, `DEBUG` or `TRACE`."));

  /** How a service writes its log. */
  public enum LogFormat {
    TEXT,
    JSON
  }

  public static final Key<LogFormat> LOG_FORMAT =
      add(
          Key.of(
              "log.format",
              "TEXT",
              choice(LogFormat.values()),
              "`TEXT`, or `JSON` for one object to a line."));

  private Keys() {}

  private static <T> Key<T> add(Key<T> key) {
    ALL.add(key);
    return key;
  }

  public static List<Key<?>> all() {
    return List.copyOf(ALL);
  }

  /** Finds a key by its name, with either prefix or none. */
  public static Optional<Key<?>> find(String name) {
    String bare = withoutPrefix(name);
    return ALL.stream().filter(key -> key.name().equals(bare)).findAny();
  }

  /**
   * Like {@link #find}, for a name that the user typed.
   *
   * @throws ConfigException with a suggestion, if there is no such key
   */
  public static Key<?> require(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new ConfigException(
                    "Unknown property " + Values.quote(name) + ". " + Suggestions.forName(name)));
  }

  static String withoutPrefix(String name) {
    return name.replaceFirst("^(ringcache|alluxio)\\.", "");
  }
}
