package io.ringcache.trust;

import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyChannelBuilder;
import io.netty.handler.ssl.SslContext;
import io.ringcache.config.Hosts;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Opens gRPC channels and waits for calls. Every failure is a {@link StatusRuntimeException}. */
public final class Channels {
  private static final int MAX_MESSAGE_BYTES = 64 << 20;

  private Channels() {}

  /** A channel to the host's present address. After a failure, open a new one. */
  public static ManagedChannel open(
      String host, int port, @Nullable SslContext tls, Duration timeout) {
    NettyChannelBuilder builder = toward(host, port, timeout);
    return (tls == null ? builder.usePlaintext() : builder.sslContext(tls)).build();
  }

  /** The same, to one of the cluster's services. */
  public static ManagedChannel openService(
      String host, int port, @Nullable ClientTls tls, Duration timeout) {
    NettyChannelBuilder builder = toward(host, port, timeout);
    if (tls == null) {
      return builder.usePlaintext().build();
    }
    tls.refresh();
    String authority = Hosts.withPort(tls.nameOf(host), port);
    return builder.sslContext(tls.forGrpc()).overrideAuthority(authority).build();
  }

  private static NettyChannelBuilder toward(String host, int port, Duration timeout) {
    // On another thread, because the JDK's resolver has no timeout.
    FutureTask<InetSocketAddress> lookup =
        new FutureTask<>(() -> new InetSocketAddress(host, port));
    Thread.ofPlatform().daemon().name("resolver").start(lookup);
    InetSocketAddress address = await(lookup, timeout);
    if (address.isUnresolved()) {
      throw Status.UNAVAILABLE.withDescription("unknown host").asRuntimeException();
    }
    return NettyChannelBuilder.forAddress(address)
        .directExecutor()
        .disableRetry()
        .maxInboundMessageSize(MAX_MESSAGE_BYTES);
  }

  /** Waits for a result, and cancels the call if the time runs out. */
  public static <T> T await(Future<T> call, Duration timeout) {
    try {
      return call.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw Status.fromThrowable(e).asRuntimeException();
    } catch (TimeoutException e) {
      throw Status.DEADLINE_EXCEEDED
          .withDescription("no answer in " + timeout.toMillis() + " ms")
          .asRuntimeException();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Status.CANCELLED.withDescription("interrupted").withCause(e).asRuntimeException();
    } finally {
      call.cancel(false);
    }
  }
}
