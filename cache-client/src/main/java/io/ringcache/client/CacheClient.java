package io.ringcache.client;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.ringcache.config.ConfigException;
import io.ringcache.mount.MountSpec;
import io.ringcache.mount.MountTable;
import io.ringcache.object.ObjectInfo;
import io.ringcache.sigv4.AccessKey;
import io.ringcache.trust.ClientTls;
import io.ringcache.ufs.Ufs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

/**
 * Reads from a ringcache cluster, each stripe straight from the worker that owns it.
 *
 * <p>A path is {@code /NAME/key}, or the object's URI in the UFS. Every method blocks, and many
 * threads may share one client. A failure of the cluster or the UFS is a {@link
 * io.ringcache.object.ReadException}, whose reason tells a missing object from the rest.
 */
public final class CacheClient implements AutoCloseable {
  private final Connections connections;
  private final MountTable mounts;
  private final ClusterFollower cluster;
  private final Reads reads;
  private final Listings listings;

  /**
   * Any of the workers will do, as {@code host}, {@code host:port} or a URL. {@code https} turns
   * TLS on.
   */
  public static Builder builder(String... workers) {
    if (workers.length == 0) {
      throw new IllegalArgumentException("a client needs the address of at least one worker");
    }
    return new Builder(
        Arrays.stream(workers).map(Address::parse).distinct().toList(),
        Arrays.stream(workers).anyMatch(worker -> worker.matches("(?is)\\s*https://.*")));
  }

  private CacheClient(Builder settings, Connections connections) throws IOException {
    Map<String, Function<MountSpec, Ufs>> ufsAccess = Map.copyOf(settings.ufsAccess);
    this.connections = connections;
    // A mount without access gets a UFS too, which costs nothing and is never called.
    mounts =
        new MountTable(spec -> ufsAccess.getOrDefault(spec.name(), MountSpec::openUfs).apply(spec));
    cluster = new ClusterFollower(connections, settings.workers, mounts, settings.refreshInterval);
    reads = new Reads(connections, cluster, ufsAccess.keySet(), settings.registry);
    listings = new Listings(connections, cluster, ufsAccess.keySet());
  }

  /** Streams the current version of an object. The caller closes the stream. */
  public ObjectStream read(String path) throws IOException {
    return reads.whole(cluster.resolve(path));
  }

  /** Pins the current version of an object, for reads at any position. */
  public CacheObject open(String path) throws IOException {
    return new CacheObject(reads, cluster, connections, reads.stat(cluster.resolve(path)));
  }

  public ObjectInfo stat(String path) throws IOException {
    return open(path).info();
  }

  /**
   * The objects and folders directly in a folder, in UTF-8 byte order; for {@code /}, the mounts. A
   * folder that does not exist is empty. Later pages fail with {@link
   * java.io.UncheckedIOException}.
   */
  public Stream<Entry> list(String folder) throws IOException {
    if (folder.equals("/")) {
      return cluster.currentMounts().all().stream()
          .map(mount -> Entry.folder("/" + mount.name() + "/"));
    }
    return listings.of(cluster.resolve(folder), "/");
  }

  /** Like {@link #list}, but of all the objects below a folder of a mount, at any depth. */
  public Stream<Entry> listTree(String folder) throws IOException {
    return listings.of(cluster.resolve(folder), "");
  }

  /** The {@code /NAME/key} that a path or a UFS URI stands for. */
  public String resolve(String path) throws IOException {
    return cluster.resolve(path).path();
  }

  /** Fails the reads that are under way, and ends the client's threads. */
  @Override
  public void close() {
    cluster.close();
    connections.close();
    reads.close();
    mounts.close();
  }

  /** The settings of a client. Only the workers are required. */
  public static final class Builder {
    private final List<Address> workers;
    private final Map<String, Function<MountSpec, Ufs>> ufsAccess = new HashMap<>();
    private @Nullable AccessKey key;
    private boolean secure;
    private @Nullable Path authorities;
    private @Nullable String serverName;
    private MeterRegistry registry = new CompositeMeterRegistry();
    private Duration refreshInterval = Duration.ofSeconds(45);
    private Duration timeout = Duration.ofMinutes(2);

    private Builder(List<Address> workers, boolean secure) {
      this.secure = secure;
      this.workers = workers;
    }

    /** The cluster's S3 keys. Without them, requests are not signed. */
    public Builder keys(String accessKey, String secretKey) {
      key = new AccessKey(accessKey, secretKey);
      return this;
    }

    /**
     * Reads this mount's UFS directly when an owner is down: a directory at its own path, and S3
     * with the credentials of the AWS SDK's usual chain.
     */
    public Builder ufsFallback(String mount) {
      ufsAccess.put(MountSpec.nameOf(mount), MountSpec::openUfs);
      return this;
    }

    /** Reads this mount's bucket directly when an owner is down, with these credentials. */
    public Builder ufsFallback(String mount, AwsCredentialsProvider credentials) {
      ufsAccess.put(MountSpec.nameOf(mount), spec -> spec.openUfs(credentials));
      return this;
    }

    /**
     * Turns TLS on.
     *
     * @param authorities PEM certificates that vouch for the workers; null for the system's
     * @param serverName the name in every worker's certificate; null for each worker's own
     */
    public Builder tls(@Nullable Path authorities, @Nullable String serverName) {
      this.secure = true;
      this.authorities = authorities;
      this.serverName = serverName;
      return this;
    }

    public Builder meterRegistry(MeterRegistry registry) {
      this.registry = registry;
      return this;
    }

    /** How often, at the least, another worker is asked for the ring and the mounts. */
    public Builder refreshInterval(Duration interval) {
      refreshInterval = checked("refresh interval", interval);
      return this;
    }

    /** How long a call waits for its next byte. A worker that is down is noticed much sooner. */
    public Builder timeout(Duration timeout) {
      this.timeout = checked("timeout", timeout);
      return this;
    }

    private static Duration checked(String name, Duration value) {
      if (value.compareTo(Duration.ofMillis(1)) < 0 || value.toDays() > 365) {
        throw new IllegalArgumentException(
            "the " + name + " must be from 1 ms to a year: " + value);
      }
      return value;
    }

    private ClientTls trust() throws IOException {
      try {
        return new ClientTls(authorities, serverName);
      } catch (ConfigException e) {
        throw new IOException(e.getMessage(), e);
      }
    }

    /** Gets the ring and the mounts from the first worker that answers. */
    public CacheClient connect() throws IOException {
      Connections connections = new Connections(key, secure ? trust() : null, timeout);
      try {
        return new CacheClient(this, connections);
      } catch (IOException | RuntimeException e) {
        connections.close();
        throw e;
      }
    }
  }
}
