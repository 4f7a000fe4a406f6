package io.ringcache.dataport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.EventLoop;
import io.netty.channel.nio.AbstractNioChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.ringcache.fill.PageChunk;
import io.ringcache.http.HeadReader;
import io.ringcache.http.HeadWriter;
import io.ringcache.http.MalformedHttpException;
import io.ringcache.s3.S3Error;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Future;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's connection: it reads a request, lets an {@link Exchange} answer it, and only then
 * reads the next. All runs on the connection's event loop.
 */
final class ClientConnection extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LoggerFactory.getLogger(ClientConnection.class);

  /** Asks a connection to close once it has answered the request in hand. */
  static final Object STOP = new Object();

  /** How long a refused upload is read and dropped, so that a reset does not hide the refusal. */
  private static final long LINGER_SECONDS = 2;

  private static final int MAX_QUEUED_READS = 4;

  /** After sending this much without a pause, the loop's other connections get a turn. */
  private static final long TURN_BYTES = 8L << 20;

  final HeadReader request = new HeadReader();
  final HeadWriter response = new HeadWriter();

  // Each is checked once, as a connection does not change hands.
  boolean provenWorker;
  boolean isLocalProgram;

  final boolean encrypts;

  private final SocketChannel channel;
  private final Requests requests;
  private final Deque<ByteBuf> input = new ArrayDeque<>(MAX_QUEUED_READS);
  private final Patience patience;
  private final Future<?> idleCheck;
  private @Nullable Exchange exchange;
  private boolean readsPaused;
  private boolean dispatching;
  private boolean writing;
  private boolean holdsBuffers;
  private boolean stopping;
  private boolean closing;
  private long turnBytes;
  private long writes;

  ClientConnection(SocketChannel channel, Requests requests) {
    this.channel = channel;
    this.requests = requests;
    encrypts = requests.portRules().tls() != null;
    patience = new Patience(requests.portRules().idleTimeout());
    long look = patience.lookMillis();
    idleCheck = loop().scheduleWithFixedDelay(this::closeIfIdle, look, look, MILLISECONDS);
  }

  EventLoop loop() {
    return channel.eventLoop();
  }

  boolean isStopping() {
    return stopping;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    if (closing) {
      bytes.release();
    } else {
      input.addLast(bytes);
      dispatch();
    }
  }

  /** A hit is answered within its dispatch, so this loops instead of recursing. */
  private void dispatch() {
    if (dispatching) {
      return;
    }
    dispatching = true;
    try {
      while (exchange == null && !closing && !input.isEmpty() && wantsData()) {
        readRequest(input.getFirst());
      }
    } finally {
      dispatching = false;
    }
    boolean pause = !closing && input.size() >= MAX_QUEUED_READS;
    if (pause != readsPaused) {
      readsPaused = pause;
      channel.config().setAutoRead(!pause);
    }
  }

  private void readRequest(ByteBuf bytes) {
    boolean complete;
    try {
      complete = request.read(bytes);
    } catch (MalformedHttpException e) {
      exchange = requests.newExchange(this);
      exchange.refuseUnreadable(e);
      return;
    }
    if (!bytes.isReadable()) {
      input.removeFirst().release();
      turnBytes = 0;
    }
    if (complete) {
      exchange = requests.newExchange(this);
      requests.answer(exchange);
    }
  }

  boolean wantsData() {
    return turnBytes < TURN_BYTES && channel.isWritable();
  }

  /** Ends the head that has been written to {@link #response}. The caller releases the buffer. */
  ByteBuf takeHead() {
    return response.takeHead(channel.alloc());
  }

  /** Queues a message, to leave with the next one that is sent. */
  void queue(Object message) {
    var unused = channel.write(message, channel.voidPromise());
  }

  /** Sends cached bytes, after a head that may be empty. */
  void sendPage(byte[] head, PageChunk page, int bytes) {
    if (encrypts) {
      if (head.length > 0) {
        queue(Unpooled.wrappedBuffer(head));
      }
      send(new PagePieces(page, bytes, this::progressed), bytes);
      return;
    }
    PageRegion region = new PageRegion(head, page, bytes);
    if (writeAtOnce(region)) {
      region.release();
      countSent(bytes);
    } else {
      send(region, bytes);
    }
  }

  /** Most hits fit in the socket, and then need not go through Netty's queue. True if it did. */
  private boolean writeAtOnce(PageRegion region) {
    ChannelOutboundBuffer queued = channel.unsafe().outboundBuffer();
    if (queued == null || queued.totalPendingWriteBytes() > 0) {
      return false;
    }
    try {
      var socket = (WritableByteChannel) ((AbstractNioChannel.NioUnsafe) channel.unsafe()).ch();
      return region.transferTo(socket, 0) == region.count();
    } catch (IOException e) {
      return false; // Netty meets it again, and closes the connection.
    }
  }

  void send(Object message, int bytes) {
    writing = true;
    var unused = channel.writeAndFlush(message, channel.voidPromise());
    writing = false;
    if (message instanceof ByteBuf
        && !holdsBuffers
        && !channel.isWritable()
        && channel.isActive()) {
      holdsBuffers = true;
      requests.slowReaders.add(channel);
    }
    countSent(bytes);
  }

  private void countSent(int bytes) {
    writes++;
    boolean hadTurn = turnBytes < TURN_BYTES;
    turnBytes += bytes;
    if (hadTurn && turnBytes >= TURN_BYTES) {
      // Unlike a plain task, a scheduled one runs only after the loop has polled its sockets.
      var unusedTask = loop().schedule(this::nextTurn, 0, NANOSECONDS);
    }
  }

  private void nextTurn() {
    turnBytes = 0;
    proceed();
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (channel.isWritable()) {
      noteBuffersGone();
      if (!writing) {
        proceed();
      }
    }
  }

  private void noteBuffersGone() {
    if (holdsBuffers) {
      holdsBuffers = false;
      requests.slowReaders.remove(channel);
    }
  }

  private void proceed() {
    if (exchange != null) {
      exchange.resume();
    } else {
      dispatch();
    }
  }

  /** The whole response has been handed to {@link #send}. */
  void finish(boolean keepAlive) {
    exchange = null;
    if (!keepAlive || stopping) {
      closeAfterWrites();
    }
    dispatch();
  }

  /** Hangs up, which is the only way to tell a client that a begun response has failed. */
  void abort() {
    closing = true;
    var unused = channel.close();
  }

  private void closeAfterWrites() {
    if (closing) {
      return;
    }
    closing = true;
    channel
        .writeAndFlush(Unpooled.EMPTY_BUFFER)
        .addListener(
            written -> {
              SslHandler tls = channel.pipeline().get(SslHandler.class);
              var unused = tls == null ? channel.shutdownOutput() : tls.closeOutbound();
              var unusedTask = loop().schedule(this::abort, stopping ? 0 : LINGER_SECONDS, SECONDS);
            });
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (STOP.equals(event)) {
      stopping = true;
      if (exchange == null) {
        closeAfterWrites();
      }
    }
  }

  private void closeIfIdle() {
    if (exchange != null && channel.isWritable()) {
      progressed(); // The client is waiting for us.
    }
    ChannelOutboundBuffer pending = channel.unsafe().outboundBuffer();
    long unsent =
        pending == null ? 0 : pending.totalPendingWriteBytes() - pending.currentProgress();
    boolean owesHead = exchange == null && !closing && (writes == 0 || request.isPartial());
    patience.look((writes << 32) + unsent, owesHead);
    if (patience.isHeadLate() && request.isPartial()) {
      exchange = requests.newExchange(this);
      exchange.refuseAndClose(S3Error.REQUEST_TIMEOUT, "The request's headers took too long.");
    } else if (patience.isHeadLate() || patience.isIdle()) {
      abort();
    }
  }

  void progressed() {
    writes++;
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    closing = true;
    idleCheck.cancel(false);
    noteBuffersGone();
    while (!input.isEmpty()) {
      input.removeFirst().release();
    }
    if (exchange != null) {
      exchange.cancel();
      exchange = null;
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof IOException || cause.getCause() instanceof SSLException) {
      LOG.debug("Lost the connection from {}", channel.remoteAddress(), cause);
    } else {
      LOG.error("Failed to answer {}", channel.remoteAddress(), cause);
    }
    abort();
  }
}
