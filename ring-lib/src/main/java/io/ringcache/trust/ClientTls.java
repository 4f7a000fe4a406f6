package io.ringcache.trust;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.netty.GrpcSslContexts;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import io.ringcache.config.ConfigException;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URLConnection;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** The calling side of TLS: who vouches for a server, and the name that it must have. */
public final class ClientTls {
  private record Trust(TrustManagerFactory managers, SSLContext context) {}

  private final Reloaded<Trust> trust;
  private final @Nullable String serverName;

  /**
   * Reads the authorities.
   *
   * @param authorities a PEM file; null for the system's
   * @param serverName null to expect the host that is called
   */
  public ClientTls(@Nullable Path authorities, @Nullable String serverName) {
    this.serverName = serverName;
    trust =
        authorities == null
            ? new Reloaded<>(List.of(), none -> trustIn(List.of()))
            : new Reloaded<>(
                List.of(authorities), pem -> trustIn(certificates(authorities, pem.getFirst())));
  }

  /** Null if the cluster speaks plain HTTP. */
  public static @Nullable ClientTls of(Settings settings) {
    return isOn(settings)
        ? new ClientTls(
            settings.get(Keys.TLS_CA_FILE).orElse(null),
            settings.get(Keys.TLS_SERVER_NAME).orElse(null))
        : null;
  }

  public static boolean isOn(Settings settings) {
    return settings.isSet(Keys.TLS_CERT_FILE)
        || settings.isSet(Keys.TLS_KEY_FILE)
        || settings.isSet(Keys.TLS_CA_FILE)
        || settings.isSet(Keys.TLS_SERVER_NAME);
  }

  /** What the URLs of the services start with: {@code http} or {@code https}. */
  public static String scheme(Settings settings) {
    return isOn(settings) ? "https" : "http";
  }

  /** Only for the probe of a process on this host, which is told nothing and may have any name. */
  public static void skipIdentityCheck(URLConnection probe) {
    if (probe instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(context(InsecureTrustManagerFactory.INSTANCE).getSocketFactory());
      secure.setHostnameVerifier((host, session) -> true);
    }
  }

  /** Takes up new authorities from now on. */
  public void follow() {
    trust.follow();
  }

  /** The same for a caller that is rare, and may block. */
  public void refresh() {
    trust.check();
    trust.check();
  }

  public SSLEngine newEngine(String host, int port) {
    SSLEngine engine = trust.get().context().createSSLEngine(nameOf(host), port);
    engine.setUseClientMode(true);
    SSLParameters parameters = engine.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    engine.setSSLParameters(parameters);
    return engine;
  }

  public TrustManager[] trustManagers() {
    return trust.get().managers().getTrustManagers();
  }

  String nameOf(String host) {
    return serverName == null ? host : serverName;
  }

  SslContext forGrpc() {
    try {
      return GrpcSslContexts.forClient().trustManager(trust.get().managers()).build();
    } catch (SSLException e) {
      throw unavailable(e);
    }
  }

  /** At least one. */
  static List<X509Certificate> certificates(Path file, String pem) {
    try {
      List<X509Certificate> all =
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(withoutKeys(pem).getBytes(UTF_8)))
              .stream()
              .map(X509Certificate.class::cast)
              .toList();
      if (all.isEmpty()) {
        throw new CertificateException("there is none");
      }
      return all;
    } catch (CertificateException e) {
      throw new ConfigException(
          "There is no readable certificate in %s. It must be PEM, with BEGIN CERTIFICATE lines."
              .formatted(file),
          e);
    }
  }

  /** One file may hold both a certificate and its key. */
  private static String withoutKeys(String pem) {
    return pem.replaceAll("-----BEGIN [A-Z ]*KEY-----[^-]*-----END [A-Z ]*KEY-----\\s*", "");
  }

  private static Trust trustIn(List<X509Certificate> authorities) {
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      for (X509Certificate authority : authorities) {
        store.setCertificateEntry("authority" + store.size(), authority);
      }
      var managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      managers.init(authorities.isEmpty() ? null : store);
      return new Trust(managers, context(managers));
    } catch (GeneralSecurityException | IOException e) {
      throw unavailable(e);
    }
  }

  private static SSLContext context(TrustManagerFactory managers) {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, managers.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw unavailable(e);
    }
  }

  static ConfigException unavailable(Exception cause) {
    return new ConfigException("Cannot set up TLS: " + cause.getMessage() + ".", cause);
  }
}
