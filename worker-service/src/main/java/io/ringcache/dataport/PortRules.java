package io.ringcache.dataport;

import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.trust.ServerTls;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What holds for the data port's connections, whoever makes them.
 *
 * @param tls null for plain HTTP
 */
record PortRules(@Nullable ServerTls tls, int maxConnections, Duration idleTimeout) {
  static PortRules of(Settings settings, @Nullable ServerTls tls) {
    return new PortRules(
        tls, settings.get(Keys.S3_MAX_CONNECTIONS), settings.get(Keys.S3_IDLE_TIMEOUT));
  }
}
