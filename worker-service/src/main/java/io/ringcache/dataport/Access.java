package io.ringcache.dataport;

import io.ringcache.config.ConfigException;
import io.ringcache.config.Hosts;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.http.HeadReader;
import io.ringcache.http.HeaderName;
import io.ringcache.peer.Caller;
import io.ringcache.peer.PeerProtocol;
import io.ringcache.s3.Refusal;
import io.ringcache.s3.S3Error;
import io.ringcache.sigv4.AccessKey;
import io.ringcache.sigv4.Verdict;
import io.ringcache.trust.ClientTls;
import io.ringcache.trust.ClusterSecret;
import io.ringcache.trust.Reloaded;
import io.ringcache.trust.ServerTls;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides who may read: other workers by the cluster's secret, clients by their S3 keys. With no
 * keys and without {@code s3.anonymous} the port is on loopback, and anyone but a web page may.
 */
public final class Access {
  private static final Logger LOG = LoggerFactory.getLogger(Access.class);
  private static final HeaderName ORIGIN = new HeaderName("Origin");

  /** Browsers send it to loopback with every request; {@code none} means that the user asked. */
  private static final HeaderName FETCH_SITE = new HeaderName("Sec-Fetch-Site");

  final PortRules port;
  final VirtualHosts virtualHosts;
  private final ClusterSecret secret;
  private final @Nullable Reloaded<KeyRing> keys;
  private final boolean anonymous;
  private final @Nullable ClientTls clientTls;

  /** The rules that the properties give. Their files are followed while the process runs. */
  public static Access of(Settings settings, ClusterSecret secret, @Nullable ServerTls tls) {
    return new Access(
        settings,
        secret,
        AccessKey.configured(settings).stream().toList(),
        settings.get(Keys.S3_ANONYMOUS),
        tls);
  }

  /** Plain HTTP, with the default limits. */
  public Access(ClusterSecret secret, List<AccessKey> keys, boolean anonymous) {
    this(Settings.of(Map.of()), secret, keys, anonymous, null);
  }

  private Access(
      Settings settings,
      ClusterSecret secret,
      List<AccessKey> pairs,
      boolean anonymous,
      @Nullable ServerTls tls) {
    this.secret = secret;
    this.anonymous = anonymous;
    port = PortRules.of(settings, tls);
    virtualHosts = new VirtualHosts(settings);
    List<Path> file = settings.get(Keys.S3_KEYS_FILE).stream().toList();
    keys = pairs.isEmpty() && file.isEmpty() ? null : loadKeys(pairs, secret, file);
    clientTls = tls == null ? null : ClientTls.of(settings);
    if (clientTls != null) {
      clientTls.follow();
    }
  }

  private static Reloaded<KeyRing> loadKeys(
      List<AccessKey> pairs, ClusterSecret secret, List<Path> file) {
    List<AccessKey> unlimited =
        Stream.concat(pairs.stream(), AccessKey.derivedFrom(secret).stream()).toList();
    AtomicBoolean started = new AtomicBoolean();
    Reloaded<KeyRing> keys =
        new Reloaded<>(
            file,
            texts -> {
              KeyRing ring = KeyRing.of(unlimited, String.join("", texts));
              for (String problem : ring.problems()) {
                String message = "Bad key in " + file.getFirst() + ", " + problem + ".";
                if (!started.get()) {
                  throw new ConfigException(message);
                }
                LOG.warn("{} That key is not accepted.", message);
              }
              return ring;
            });
    started.set(true);
    if (!file.isEmpty()) {
      keys.follow();
    }
    return keys;
  }

  /** How this worker calls the others. */
  public Caller asCaller() {
    return Caller.worker(ownProof()).over(clientTls);
  }

  /** What this worker shows to the others. */
  public String ownProof() {
    return secret.proof(PeerProtocol.PROOF_PURPOSE);
  }

  boolean admitsWorker(ClientConnection connection, String proof) {
    connection.provenWorker =
        connection.provenWorker || secret.accepts(PeerProtocol.PROOF_PURPOSE, proof);
    return connection.provenWorker;
  }

  Grant admitClient(Exchange exchange) throws Refusal {
    if (keys != null) {
      return checkSignature(keys.get(), exchange);
    }
    if (!anonymous && !exchange.connection.isLocalProgram) {
      exchange.connection.isLocalProgram = !checkLocal(exchange.request());
    }
    return Grant.ALL;
  }

  private Grant checkSignature(KeyRing ring, Exchange exchange) throws Refusal {
    HeadReader request = exchange.request();
    Verdict verdict =
        ring.verifier()
            .verify(
                exchange.method(),
                exchange.rawPath(),
                exchange.rawQuery(),
                name -> request.get(new HeaderName(name)),
                Instant.now());
    if (verdict instanceof Verdict.Accepted accepted) {
      return Objects.requireNonNull(ring.grants().get(accepted.accessKeyId()));
    }
    if (verdict instanceof Verdict.Refused refused) {
      throw new Refusal(S3Error.of(refused.code()), refused.message());
    }
    if (!anonymous) {
      throw new Refusal(
          S3Error.ACCESS_DENIED, "Requests must be signed with the cluster's S3 keys.");
    }
    return Grant.ALL;
  }

  /** Returns whether a browser asks, whose next request may be a page's. */
  private static boolean checkLocal(HeadReader request) throws Refusal {
    // A web page can point its own site's name at loopback, and so get round its browser's rules.
    String host = VirtualHosts.hostOf(request);
    if (host != null && !Hosts.isLoopback(host) && !host.endsWith(".localhost")) {
      throw new Refusal(
          S3Error.ACCESS_DENIED,
          "Without S3 keys this worker answers only to localhost and loopback addresses. To call"
              + " it by another name, set ringcache.s3.access.key and ringcache.s3.secret.key, or"
              + " ringcache.s3.anonymous=true.");
    }
    String site = request.get(FETCH_SITE);
    if (request.has(ORIGIN) || (site != null && !site.equals("none"))) {
      throw new Refusal(
          S3Error.ACCESS_DENIED,
          "Without S3 keys this worker does not answer web pages. Type the address yourself.");
    }
    return site != null;
  }
}
