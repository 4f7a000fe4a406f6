package io.ringcache.dataport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.ringcache.config.Keys;
import io.ringcache.s3.S3Error;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;

/** The listening socket and its event loops, one for each core. */
public final class DataPort implements AutoCloseable {
  private static final int BACKLOG = 4096;

  /**
   * Linux lets a socket's send buffer grow to 4 MiB. Some hundreds of stalled clients would use up
   * the host's memory for TCP, and every connection on it would crawl, the one to etcd too.
   */
  private static final int MAX_GROWING_BUFFERS = 128;

  private static final int FIXED_BUFFER_BYTES = 128 << 10;

  private final EventLoopGroup loops;
  private final ChannelGroup connections;
  private final Channel listener;
  private volatile boolean stopping;

  /** Starts to listen. A failure's message is the system's, such as "Address already in use". */
  public DataPort(InetSocketAddress address, Requests requests, ByteBufAllocator allocator)
      throws IOException {
    int cores = Runtime.getRuntime().availableProcessors();
    loops = new NioEventLoopGroup(cores, new DefaultThreadFactory("data", true));
    connections = new DefaultChannelGroup(loops.next());
    ChannelFactory<NioServerSocketChannel> listeners = NioServerSocketChannel::new;
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loops)
            .channelFactory(listeners)
            .option(ChannelOption.SO_BACKLOG, BACKLOG)
            .childOption(ChannelOption.ALLOCATOR, allocator)
            .childOption(ChannelOption.RCVBUF_ALLOCATOR, new RequestBuffers())
            .childOption(ChannelOption.MESSAGE_SIZE_ESTIMATOR, PageRegion.SIZES)
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel channel) {
                    accept(channel, requests);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    listener = bound.channel();
    if (!bound.isSuccess()) {
      close();
      throw new IOException(bound.cause().getMessage(), bound.cause());
    }
  }

  private void accept(SocketChannel channel, Requests requests) {
    PortRules rules = requests.portRules();
    if (connections.size() >= rules.maxConnections()) {
      turnAway(channel, rules);
      return;
    }
    if (connections.size() >= MAX_GROWING_BUFFERS) {
      channel.config().setSendBufferSize(FIXED_BUFFER_BYTES);
    }
    connections.add(channel);
    if (rules.tls() != null) {
      channel.pipeline().addLast(new TlsGate(rules.tls()));
    }
    channel.pipeline().addLast(new ClientConnection(channel, requests));
    if (stopping) {
      var unused = channel.close();
    }
  }

  /** A handshake is too dear to spend on a refusal. */
  private static void turnAway(SocketChannel channel, PortRules rules) {
    if (rules.tls() != null) {
      var unused = channel.close();
      return;
    }
    String message =
        "This worker has all the connections that " + Keys.S3_MAX_CONNECTIONS + " allows.";
    TurnAway.with(S3Error.SLOW_DOWN.reply(message, ""), channel);
  }

  public EventLoop loop() {
    return loops.next();
  }

  public InetSocketAddress address() {
    return (InetSocketAddress) listener.localAddress();
  }

  /** Takes no more requests, and waits up to the limit for those in flight to be answered. */
  public void finishReads(Duration limit) {
    stopping = true;
    listener.close().awaitUninterruptibly();
    connections.forEach(
        channel -> channel.pipeline().fireUserEventTriggered(ClientConnection.STOP));
    connections.newCloseFuture().awaitUninterruptibly(limit.toMillis());
  }

  @Override
  public void close() {
    loops.shutdownGracefully(0, 1000, MILLISECONDS).awaitUninterruptibly();
  }
}
