package io.ringcache.process;

import io.ringcache.config.ConfigException;
import io.ringcache.config.Hosts;
import io.ringcache.config.Key;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.trust.Access;
import java.net.URI;
import java.util.Locale;

/** The two services. {@link #toString} is the word that names one on the command line. */
public enum Service {
  WORKER,
  COORDINATOR;

  static final String LOOPBACK = "127.0.0.1";

  Key<Integer> webPort() {
    return this == WORKER ? Keys.WORKER_WEB_PORT : Keys.COORDINATOR_WEB_PORT;
  }

  /** Where a process on this host reaches a service that has these settings. */
  static String host(Settings settings) {
    try {
      String host = Access.bindHost(settings);
      return Hosts.isWildcard(host) ? LOOPBACK : host;
    } catch (ConfigException refused) {
      return LOOPBACK; // A start says so itself, and a stop must not be held up.
    }
  }

  /** The URL of the {@code started} or the {@code ready} probe. */
  static URI probe(String webUrl, String name) {
    return URI.create(webUrl + "/q/health/" + name);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
