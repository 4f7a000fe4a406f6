package io.ringcache.etcd;

import com.google.common.base.Throwables;
import io.etcd.jetcd.Constants;
import io.etcd.jetcd.api.AuthGrpc;
import io.etcd.jetcd.api.AuthenticateRequest;
import io.etcd.jetcd.support.Errors;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.MetadataUtils;
import io.netty.handler.ssl.SslContext;
import io.ringcache.config.Hosts;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.trust.Channels;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Calls to etcd, with deadlines, failover and login.
 *
 * <p>All calls share one connection to one endpoint. When a call finds it dead, slow or without a
 * leader, the connection is closed, which also ends the watch on it, and the next endpoint gets a
 * new one. That is why this uses jetcd's stubs and not its {@code Client}, which spreads calls over
 * frozen members too, cannot cancel a call, and after a long outage waits out gRPC's reconnection
 * back-off of up to two minutes.
 *
 * <p>Safe for any thread. A call that timed out may have been carried out, and is sent again.
 */
final class Endpoints implements AutoCloseable {
  private static final Duration PAUSE_BETWEEN_ROUNDS = Duration.ofMillis(200);
  private static final Metadata.Key<String> TOKEN =
      Metadata.Key.of("token", Metadata.ASCII_STRING_MARSHALLER);

  private record Connection(int endpoint, ManagedChannel raw, Channel channel) {}

  private final List<URI> uris;
  private final @Nullable SslContext tls;
  private final Optional<AuthenticateRequest> login;
  private final Etcd.Patience patience;

  private @Nullable Connection connection;
  private int endpoint;
  private volatile boolean warm;
  private volatile boolean closed;

  Endpoints(Settings settings, Etcd.Patience patience) {
    this(settings, patience, settings.get(Keys.ETCD_ENDPOINTS), true);
  }

  /** Unless it is {@code identified}, it shows neither the password nor the client certificate. */
  Endpoints(Settings settings, Etcd.Patience patience, List<URI> uris, boolean identified) {
    this.patience = patience;
    this.uris = uris;
    tls = EtcdTls.context(settings, identified);
    login =
        settings
            .get(Keys.ETCD_USERNAME)
            .filter(name -> identified)
            .map(
                name ->
                    AuthenticateRequest.newBuilder()
                        .setName(name)
                        .setPassword(settings.get(Keys.ETCD_PASSWORD).orElseThrow())
                        .build());
  }

  <T> T call(Function<Channel, Future<T>> rpc) {
    long start = System.nanoTime();
    Map<URI, Status> failures = new LinkedHashMap<>();
    int triesLeft = uris.size();
    boolean mayLogInAgain = login.isPresent();
    while (true) {
      Duration timeout = warm ? patience.eachTry() : patience.firstTry();
      int tried = currentEndpoint();
      Connection used = null;
      try {
        used = connect(timeout);
        return Channels.await(rpc.apply(used.channel()), timeout);
      } catch (StatusRuntimeException e) {
        Status status = e.getStatus();
        tried = used == null ? tried : used.endpoint();
        if (mayLogInAgain && used != null && needsLogin(status)) {
          mayLogInAgain = false;
          drop(used, tried, tried);
          continue;
        }
        if (!isOutage(status) || closed || Thread.currentThread().isInterrupted()) {
          throw refusal(uris.get(tried), status);
        }
        failures.put(uris.get(tried), status);
        drop(used, tried, (tried + 1) % uris.size());
        if (--triesLeft <= 0) {
          if (System.nanoTime() - start >= patience.keepTrying().toNanos()) {
            throw outage(failures);
          }
          LockSupport.parkNanos(PAUSE_BETWEEN_ROUNDS.toNanos());
        }
      } finally {
        warm = true;
      }
    }
  }

  private synchronized int currentEndpoint() {
    return endpoint;
  }

  private synchronized Connection connect(Duration timeout) {
    if (closed) {
      throw Status.CANCELLED.withDescription("the client is closed").asRuntimeException();
    }
    if (connection == null) {
      URI uri = uris.get(endpoint);
      ManagedChannel raw = Channels.open(Hosts.parse(uri.getHost()), uri.getPort(), tls, timeout);
      Metadata headers = new Metadata();
      // A member that is cut off from its peers then fails calls, instead of going silent.
      headers.put(Constants.REQUIRE_LEADER_KEY, Constants.REQUIRE_LEADER_VALUE);
      try {
        login
            .flatMap(request -> logIn(raw, request, timeout))
            .ifPresent(t -> headers.put(TOKEN, t));
      } catch (StatusRuntimeException e) {
        raw.shutdownNow();
        throw e;
      }
      Channel channel =
          ClientInterceptors.intercept(raw, MetadataUtils.newAttachHeadersInterceptor(headers));
      connection = new Connection(endpoint, raw, channel);
    }
    return connection;
  }

  private static Optional<String> logIn(
      Channel channel, AuthenticateRequest request, Duration timeout) {
    try {
      return Optional.of(
          Channels.await(AuthGrpc.newFutureStub(channel).authenticate(request), timeout)
              .getToken());
    } catch (StatusRuntimeException e) {
      // So that passwords can be handed out before they are switched on.
      if (says(e.getStatus(), "authentication is not enabled")) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @SuppressWarnings("ReferenceEquality") // Another thread may have moved on already.
  private synchronized void drop(@Nullable Connection failed, int from, int to) {
    if (connection == failed && endpoint == from) {
      if (failed != null) {
        failed.raw().shutdownNow();
      }
      connection = null;
      endpoint = to;
    }
  }

  private static boolean needsLogin(Status status) {
    return Errors.isAlwaysSafeToRetry(status) || says(status, "user name is empty");
  }

  private static boolean isOutage(Status status) {
    return switch (status.getCode()) {
      case UNAVAILABLE, DEADLINE_EXCEEDED, CANCELLED, INTERNAL, UNKNOWN, UNIMPLEMENTED -> true;
      default -> false;
    };
  }

  private static boolean says(Status status, String text) {
    return Objects.toString(status.getDescription(), "").contains(text);
  }

  private static EtcdException refusal(URI uri, Status status) {
    boolean credentials =
        status.getCode() == Status.Code.PERMISSION_DENIED
            || says(status, "authentication failed")
            || says(status, "user name is empty");
    String cure =
        credentials
            ? " Check %s and %s, and that the user may read and write /ringcache/."
                .formatted(Keys.ETCD_USERNAME, Keys.ETCD_PASSWORD)
            : "";
    return new EtcdException(
        "etcd at %s refused: %s.%s".formatted(uri, reason(status), cure),
        credentials,
        status.asException());
  }

  private EtcdException outage(Map<URI, Status> failures) {
    boolean certificates = failures.values().stream().allMatch(Endpoints::isTlsFailure);
    String where =
        uris.stream()
            .map(u -> failures.containsKey(u) ? u + " (" + reason(failures.get(u)) + ")" : "" + u)
            .collect(Collectors.joining(", "));
    String cure =
        certificates
            ? "Check ringcache.etcd.tls.*, and that etcd's certificate names that host."
            : "Check that etcd is running, and " + Keys.ETCD_ENDPOINTS + ".";
    return new EtcdException("Cannot reach etcd at " + where + ". " + cure, certificates, null);
  }

  private static boolean isTlsFailure(Status status) {
    return Throwables.getCausalChain(status.asException()).stream()
        .anyMatch(SSLException.class::isInstance);
  }

  private static String reason(Status status) {
    Throwable cause = status.getCause();
    String text =
        cause == null || Throwables.getRootCause(cause).getMessage() == null
            ? Objects.toString(status.getDescription(), status.getCode().name())
            : Objects.toString(Throwables.getRootCause(cause).getMessage());
    return text.lines().findFirst().orElse(text);
  }

  @Override
  public void close() {
    closed = true;
    synchronized (this) {
      drop(connection, endpoint, endpoint);
    }
  }
}
