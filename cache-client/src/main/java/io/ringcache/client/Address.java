package io.ringcache.client;

import com.google.common.net.HostAndPort;
import io.ringcache.config.Hosts;
import io.ringcache.config.Values;
import io.ringcache.membership.Worker;

/** A worker's data port. */
record Address(String host, int port) {
  private static final int DEFAULT_PORT = 29998;

  static Address of(Worker worker) {
    return new Address(worker.host(), worker.dataPort());
  }

  static Address parse(String text) {
    String bare = text.strip().replaceFirst("^(?i)https?://", "").replaceFirst("/$", "");
    try {
      HostAndPort parsed = HostAndPort.fromString(bare).withDefaultPort(DEFAULT_PORT);
      return new Address(Hosts.parse(parsed.getHost()), parsed.getPort());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "a worker's address is host, host:port or a URL with no path, not " + Values.quote(text),
          e);
    }
  }

  @Override
  public String toString() {
    return Hosts.withPort(host, port);
  }
}
