package io.ringcache.peer;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.NetUtil;
import io.ringcache.trust.ClientTls;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connections to one worker. Each belongs to the event loop of the read that uses it, so that
 * forwarding never changes threads.
 */
final class ConnectionPool {
  private static final Logger LOG = LoggerFactory.getLogger(ConnectionPool.class);
  private static final int MAX_IDLE_PER_LOOP = 64;
  private static final int MAX_READ_BYTES = 256 * 1024;

  private final String host;
  private final int port;
  private final String authority;
  private final @Nullable ClientTls tls;
  private final Bootstrap bootstrap;
  private final Set<PeerConnection> all = ConcurrentHashMap.newKeySet();
  private final Map<EventLoop, Deque<PeerConnection>> idle = new ConcurrentHashMap<>();
  private @Nullable CompletableFuture<InetSocketAddress> address;
  private volatile boolean retired;
  private volatile boolean untrusted;

  ConnectionPool(String host, int port, @Nullable ClientTls tls, ByteBufAllocator allocator) {
    this.tls = tls;
    this.host = host;
    this.port = port;
    authority = NetUtil.toSocketAddressString(host, port);
    ChannelFactory<NioSocketChannel> channels = NioSocketChannel::new;
    bootstrap =
        new Bootstrap()
            .channelFactory(channels)
            .disableResolver()
            .option(ChannelOption.ALLOCATOR, allocator)
            .option(
                ChannelOption.RCVBUF_ALLOCATOR,
                new AdaptiveRecvByteBufAllocator(8192, 16_384, MAX_READ_BYTES));
  }

  /** The host and port, as in a {@code Host} header. */
  String authority() {
    return authority;
  }

  /** An idle connection, or null. The worker may have closed it a moment ago. */
  @Nullable PeerConnection reuse(EventLoop loop) {
    return idleOn(loop).pollLast();
  }

  /** A new connection, which sends its first request once it is made. */
  PeerConnection connect(EventLoop loop) {
    PeerConnection connection = new PeerConnection(this, loop);
    all.add(connection);
    var unused =
        resolve()
            .thenAcceptAsync(
                resolved -> {
                  ChannelFuture attempt =
                      bootstrap.clone(loop).handler(handlerOf(connection)).connect(resolved);
                  connection.connecting(attempt);
                },
                loop);
    return connection;
  }

  private ChannelHandler handlerOf(PeerConnection connection) {
    if (tls == null) {
      return connection;
    }
    SslHandler secure = new SslHandler(tls.newEngine(host, port));
    secure.handshakeFuture().addListener(handshake -> report(handshake.cause()));
    return new ChannelInitializer<Channel>() {
      @Override
      protected void initChannel(Channel channel) {
        channel.pipeline().addLast(secure, connection);
      }
    };
  }

  /** Reads go round a worker that is not trusted, which would otherwise show only as slowness. */
  private void report(@Nullable Throwable handshakeFailure) {
    if (handshakeFailure == null) {
      untrusted = false;
    } else if (handshakeFailure instanceof SSLException && !untrusted) {
      untrusted = true;
      LOG.warn("No TLS with worker {}: {}", authority, PeerConnection.describe(handshakeFailure));
    }
  }

  /** A name is looked up off the event loop. One that is unknown then fails the connection. */
  private synchronized CompletableFuture<InetSocketAddress> resolve() {
    if (address == null) {
      address =
          CompletableFuture.supplyAsync(
              () -> new InetSocketAddress(host, port),
              lookup -> Thread.ofPlatform().name("resolver").daemon().start(lookup));
    }
    return address;
  }

  /** The name may point somewhere else by now. */
  synchronized void connectFailed() {
    boolean literal = NetUtil.isValidIpV4Address(host) || NetUtil.isValidIpV6Address(host);
    if (!literal && address != null && address.isDone()) {
      address = null;
    }
  }

  void release(PeerConnection connection) {
    Deque<PeerConnection> waiting = idleOn(connection.loop());
    if (retired || waiting.size() == MAX_IDLE_PER_LOOP) {
      connection.close("it is not needed");
    } else {
      waiting.addLast(connection);
    }
  }

  void closed(PeerConnection connection) {
    all.remove(connection);
    idleOn(connection.loop()).remove(connection);
  }

  /** Fails every request under way. */
  void closeAll(String why) {
    all.forEach(connection -> connection.loop().execute(() -> connection.close(why)));
  }

  boolean isRetired() {
    return retired;
  }

  void retire() {
    retired = true;
    idle.forEach(
        (loop, waiting) -> {
          if (!loop.isShuttingDown()) {
            loop.execute(() -> Set.copyOf(waiting).forEach(each -> each.close("it has left")));
          }
        });
  }

  private Deque<PeerConnection> idleOn(EventLoop loop) {
    Deque<PeerConnection> waiting = idle.get(loop);
    return waiting != null ? waiting : idle.computeIfAbsent(loop, unused -> new ArrayDeque<>());
  }
}
