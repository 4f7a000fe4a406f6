package io.ringcache.trust;

import io.ringcache.config.ConfigException;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/**
 * A service's certificate, for all its ports. Each new connection gets the latest that the files
 * have held. Every version has an alias of its own, so no handshake mixes two.
 */
public final class ServerTls extends X509ExtendedKeyManager {
  private record Identity(String alias, PrivateKey key, List<X509Certificate> chain) {}

  private final Map<String, Identity> byAlias = new ConcurrentHashMap<>();
  private final Reloaded<Identity> current;
  private final SSLContext context;

  /** Null if the cluster speaks plain HTTP. */
  public static @Nullable ServerTls of(Settings settings) {
    if (!ClientTls.isOn(settings)) {
      return null;
    }
    if (!settings.isSet(Keys.TLS_CERT_FILE) || !settings.isSet(Keys.TLS_KEY_FILE)) {
      throw new ConfigException(
          "For TLS, a service needs both %s and %s."
              .formatted(Keys.TLS_CERT_FILE, Keys.TLS_KEY_FILE));
    }
    ServerTls tls =
        new ServerTls(
            settings.get(Keys.TLS_CERT_FILE).orElseThrow(),
            settings.get(Keys.TLS_KEY_FILE).orElseThrow());
    tls.current.follow();
    return tls;
  }

  private ServerTls(Path certificateFile, Path keyFile) {
    current =
        new Reloaded<>(
            List.of(certificateFile, keyFile),
            pems -> {
              var chain = ClientTls.certificates(certificateFile, pems.get(0));
              PrivateKey key = keyOf(chain.getFirst(), pems.get(0), pems.get(1), keyFile);
              var identity = new Identity("version" + byAlias.size(), key, chain);
              byAlias.put(identity.alias(), identity);
              return identity;
            });
    try {
      context = SSLContext.getInstance("TLS");
      context.init(new KeyManager[] {this}, null, null);
    } catch (GeneralSecurityException e) {
      throw ClientTls.unavailable(e);
    }
  }

  /** Vert.x reads PKCS #1 and SEC 1 keys as well as PKCS #8, which is all that the JDK does. */
  private static PrivateKey keyOf(X509Certificate leaf, String chainPem, String keyPem, Path file) {
    String algorithm = leaf.getPublicKey().getAlgorithm();
    try {
      var manager =
          (X509KeyManager)
              new PemKeyCertOptions()
                  .setCertValue(Buffer.buffer(chainPem))
                  .setKeyValue(Buffer.buffer(keyPem))
                  .getKeyManagerFactory(null)
                  .getKeyManagers()[0];
      PrivateKey key = manager.getPrivateKey(manager.chooseServerAlias(algorithm, null, null));
      Signature test =
          Signature.getInstance(algorithm.equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
      test.initSign(key);
      byte[] signed = test.sign();
      test.initVerify(leaf.getPublicKey());
      if (!test.verify(signed)) {
        throw new GeneralSecurityException("the key is another certificate's");
      }
      return key;
    } catch (Exception e) {
      throw new ConfigException(
          "%s does not hold the certificate's private key. It must be RSA or EC, in PEM, with no passphrase."
              .formatted(file),
          e);
    }
  }

  public SSLEngine newEngine() {
    SSLEngine engine = context.createSSLEngine();
    engine.setUseClientMode(false);
    return engine;
  }

  @Override
  public @Nullable String chooseEngineServerAlias(
      String keyType, Principal @Nullable [] issuers, @Nullable SSLEngine engine) {
    Identity identity = current.get();
    return identity.key().getAlgorithm().equals(keyType) ? identity.alias() : null;
  }

  @Override
  public @Nullable String chooseServerAlias(
      String keyType, Principal @Nullable [] issuers, @Nullable Socket socket) {
    return chooseEngineServerAlias(keyType, issuers, null);
  }

  @Override
  public String @Nullable [] getServerAliases(String keyType, Principal @Nullable [] issuers) {
    String alias = chooseEngineServerAlias(keyType, issuers, null);
    return alias == null ? null : new String[] {alias};
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return byAlias.getOrDefault(alias, current.get()).chain().toArray(X509Certificate[]::new);
  }

  @Override
  public PrivateKey getPrivateKey(String alias) {
    return byAlias.getOrDefault(alias, current.get()).key();
  }

  @Override
  public String @Nullable [] getClientAliases(String keyType, Principal @Nullable [] issuers) {
    return null;
  }

  @Override
  public @Nullable String chooseClientAlias(
      String[] keyTypes, Principal @Nullable [] issuers, @Nullable Socket socket) {
    return null;
  }
}
