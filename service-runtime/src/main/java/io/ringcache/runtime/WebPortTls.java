package io.ringcache.runtime;

import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.ringcache.trust.ServerTls;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import jakarta.inject.Singleton;

/** Gives the web port the service's certificate, so that all ports reload it by the same rules. */
@Singleton
public class WebPortTls implements HttpServerOptionsCustomizer {
  @Override
  public void customizeHttpsServer(HttpServerOptions options) {
    ServerTls tls = Service.current().serverTls();
    if (tls != null) {
      options.setKeyCertOptions(KeyCertOptions.wrap(tls));
    }
  }
}
