package io.ringcache.etcd;

import io.grpc.netty.GrpcSslContexts;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.ringcache.config.ConfigException;
import io.ringcache.config.Key;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import java.nio.file.Path;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** TLS toward etcd, from the properties. */
final class EtcdTls {
  private EtcdTls() {}

  /** Null for {@code http} endpoints. */
  static @Nullable SslContext context(Settings settings, boolean withCertificate) {
    Optional<Path> authority = settings.get(Keys.ETCD_CA_FILE);
    Optional<Path> certificate = settings.get(Keys.ETCD_CERT_FILE).filter(file -> withCertificate);
    if (settings.get(Keys.ETCD_ENDPOINTS).getFirst().getScheme().equals("http")) {
      if (authority.isPresent() || certificate.isPresent()) {
        throw new ConfigException(
            "Certificates for etcd are set, but %s are http. Write them as https://."
                .formatted(Keys.ETCD_ENDPOINTS));
      }
      return null;
    }
    SslContextBuilder builder = GrpcSslContexts.forClient();
    authority.ifPresent(file -> load(Keys.ETCD_CA_FILE, () -> builder.trustManager(file.toFile())));
    certificate.ifPresent(
        file -> {
          Path key = settings.get(Keys.ETCD_KEY_FILE).orElseThrow();
          load(Keys.ETCD_CERT_FILE, () -> builder.keyManager(file.toFile(), key.toFile()));
        });
    try {
      return builder.build();
    } catch (SSLException e) {
      throw new ConfigException("Cannot set up TLS for etcd: " + e.getMessage() + ".", e);
    }
  }

  private static void load(Key<?> key, Runnable loader) {
    try {
      loader.run();
    } catch (IllegalArgumentException e) {
      throw new ConfigException(
          "Cannot use %s: %s. The files must be readable PEM, and a key must be PKCS #8 (`openssl pkcs8 -topk8 -nocrypt`)."
              .formatted(key, e.getMessage()),
          e);
    }
  }
}
