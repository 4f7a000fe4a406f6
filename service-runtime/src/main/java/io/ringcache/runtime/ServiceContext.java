package io.ringcache.runtime;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Quarkus;
import io.ringcache.config.ConfigException;
import io.ringcache.config.Hosts;
import io.ringcache.config.Key;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.control.ControlClient;
import io.ringcache.membership.LeaseState;
import io.ringcache.membership.Membership;
import io.ringcache.trust.Access;
import io.ringcache.trust.ClusterSecret;
import io.ringcache.trust.ServerTls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a running service has, and what it must close. The start and the stop exclude each other, so
 * a signal during the start closes everything once the start has ended.
 */
public final class ServiceContext {
  private final Settings settings;
  private final String bindHost;
  private final ClusterSecret secret;
  private final @Nullable ServerTls serverTls;
  private final Service.Starter starter;
  private final Deque<AutoCloseable> toClose = new ArrayDeque<>();
  private volatile @Nullable MeterRegistry meters;
  private volatile @Nullable Membership membership;
  private volatile boolean started;
  private volatile boolean failed;
  private boolean stopped;

  ServiceContext(Settings settings, Service.Starter starter) {
    this.settings = settings;
    this.starter = starter;
    bindHost = Access.bindHost(settings);
    secret = ClusterSecret.load(settings);
    serverTls = ServerTls.of(settings);
  }

  public Settings settings() {
    return settings;
  }

  public ClusterSecret secret() {
    return secret;
  }

  /** Null if the cluster speaks plain HTTP. */
  public @Nullable ServerTls serverTls() {
    return serverTls;
  }

  /** The address to listen on, which the rules of access have allowed. */
  public String bindHost() {
    return bindHost;
  }

  /** The registry behind {@code /q/metrics}. It adds the {@code cluster} label. */
  public MeterRegistry meters() {
    return Objects.requireNonNull(meters);
  }

  /**
   * Has something closed at the stop or after a failed start, before all that was added earlier.
   */
  public synchronized <T extends AutoCloseable> T closeAtStop(T resource) {
    toClose.push(resource);
    return resource;
  }

  /** Throws a {@link ConfigException} that names the property, if its port cannot be opened. */
  public void requireFreePort(Key<Integer> port) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(bindHost, settings.get(port)));
    } catch (IOException e) {
      throw new ConfigException(
          "Cannot listen on %s: %s. Stop what uses that port, or change %s or %s."
              .formatted(
                  Hosts.withPort(bindHost, settings.get(port)),
                  e.getMessage(),
                  port,
                  Keys.BIND_HOST),
          e);
    }
  }

  /** What a {@link Membership} needs from this process. */
  public Membership.Host membershipHost() {
    return new Membership.Host(settings, secret, new ControlClient(settings, secret), this::fail);
  }

  /** Makes the probes and the ring's metrics follow a membership. */
  public void publish(Membership joined) {
    RingMetrics.register(meters(), joined);
    membership = joined;
  }

  /** Whether the service is stopping because of a fault, and not by request. */
  public boolean hasFailed() {
    return failed;
  }

  private void fail(String line) {
    failed = true;
    Service.report(line);
    Quarkus.asyncExit(1);
  }

  LeaseState leaseState() {
    Membership current = membership;
    return current == null ? LeaseState.JOINING : current.leaseState();
  }

  boolean isStarted() {
    return started;
  }

  synchronized void start(MeterRegistry registry) {
    if (stopped) {
      return;
    }
    meters = registry;
    MemoryMetrics.register(registry);
    settings.warnings().forEach(log()::warn);
    try {
      starter.start(this);
      started = true;
    } catch (IOException | RuntimeException e) {
      failed = true;
      Service.report(e);
    }
  }

  synchronized void stop() {
    stopped = true;
    while (!toClose.isEmpty()) {
      try {
        toClose.pop().close();
      } catch (Exception e) {
        log().warn("A step of the stop failed: {}", e.toString());
      }
    }
  }

  // Not a constant: this class is loaded before Quarkus has set up logging.
  private static Logger log() {
    return LoggerFactory.getLogger(ServiceContext.class);
  }
}
