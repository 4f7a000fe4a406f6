package io.ringcache.trust;

import io.ringcache.config.ConfigException;
import io.ringcache.config.Hosts;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Optional;

/** Where a service listens, what it tells others, and what it must have to listen there. */
public final class Access {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String EVERY_ADDRESS = "0.0.0.0";

  private Access() {}

  /**
   * The address to listen on.
   *
   * @throws ConfigException if other hosts could reach it, and it would not be protected
   */
  public static String bindHost(Settings settings) {
    String host = settings.get(Keys.BIND_HOST).orElseGet(() -> defaultBindHost(settings));
    if (resolvesToLoopback(host)) {
      return host;
    }
    if (!settings.isSet(Keys.CLUSTER_SECRET) && !settings.isSet(Keys.CLUSTER_SECRET_FILE)) {
      throw SecretSource.missing("other hosts can reach " + host);
    }
    if (!settings.isSet(Keys.S3_ACCESS_KEY)
        && !settings.isSet(Keys.S3_KEYS_FILE)
        && !settings.get(Keys.S3_ANONYMOUS)) {
      throw new ConfigException(
          ("S3 keys are needed, because other hosts can reach %s. Make %s and %s with"
                  + " `openssl rand -hex 20` each, or let anyone read with %s=true.")
              .formatted(host, Keys.S3_ACCESS_KEY, Keys.S3_SECRET_KEY, Keys.S3_ANONYMOUS));
    }
    return host;
  }

  private static String defaultBindHost(Settings settings) {
    return settings.isSingleHost()
        ? settings.get(Keys.WORKER_HOSTNAME).filter(Access::resolvesToLoopback).orElse(LOOPBACK)
        : EVERY_ADDRESS;
  }

  /**
   * The name or address that a worker registers.
   *
   * @throws ConfigException if the others could not reach the worker there
   */
  public static String advertisedHost(Settings settings) {
    String bindHost = bindHost(settings);
    String host =
        settings
            .get(Keys.WORKER_HOSTNAME)
            .orElseGet(() -> Hosts.isWildcard(bindHost) ? ownAddress(settings) : bindHost);
    if (Hosts.isWildcard(host) || (Hosts.isLoopback(host) && !settings.isSingleHost())) {
      throw unreachable(host, "etcd is not on loopback");
    }
    if (resolvesToLoopback(bindHost) && !resolvesToLoopback(host)) {
      throw new ConfigException(
          "%s is %s, but the worker listens only on %s. Set %s=%s too."
              .formatted(Keys.WORKER_HOSTNAME, host, bindHost, Keys.BIND_HOST, EVERY_ADDRESS));
    }
    return host;
  }

  /** The refusal to register an address that other hosts cannot call. */
  public static ConfigException unreachable(String host, String why) {
    return new ConfigException(
        "Other hosts could not reach this worker at %s%s. Set %s to an address of this host, and %s to it or to %s."
            .formatted(
                host,
                Hosts.isWildcard(host) ? "" : ", which is loopback, and " + why,
                Keys.WORKER_HOSTNAME,
                Keys.BIND_HOST,
                EVERY_ADDRESS));
  }

  private static String ownAddress(Settings settings) {
    return settings.get(Keys.ETCD_ENDPOINTS).stream()
        .flatMap(endpoint -> addressToward(endpoint).stream())
        .findFirst()
        .or(Access::addressOfHostName)
        .map(InetAddress::getHostAddress)
        .orElse(LOOPBACK);
  }

  // Connecting a datagram socket chooses a route and sends nothing.
  @SuppressWarnings("AddressSelection")
  private static Optional<InetAddress> addressToward(URI endpoint) {
    try (DatagramSocket socket = new DatagramSocket()) {
      socket.connect(InetAddress.getByName(endpoint.getHost()), endpoint.getPort());
      return Optional.of(socket.getLocalAddress()).filter(Access::isOutward);
    } catch (IOException | UncheckedIOException noRoute) {
      return Optional.empty();
    }
  }

  private static Optional<InetAddress> addressOfHostName() {
    try {
      return Optional.of(InetAddress.getLocalHost()).filter(Access::isOutward);
    } catch (UnknownHostException e) {
      return Optional.empty();
    }
  }

  private static boolean isOutward(InetAddress address) {
    return !address.isLoopbackAddress() && !address.isAnyLocalAddress();
  }

  // The first address is the one that a socket binds.
  @SuppressWarnings("AddressSelection")
  private static boolean resolvesToLoopback(String host) {
    try {
      return InetAddress.getByName(host).isLoopbackAddress();
    } catch (UnknownHostException e) {
      return false;
    }
  }
}
