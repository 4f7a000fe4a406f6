package io.ringcache.peer;

import com.google.common.base.Throwables;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.handler.ssl.NotSslRecordException;
import io.ringcache.http.HeadReader;
import io.ringcache.http.HeadWriter;
import io.ringcache.http.MalformedHttpException;
import java.security.GeneralSecurityException;
import org.jspecify.annotations.Nullable;

/** An HTTP/1.1 connection to a worker, with one exchange at a time. For its event loop only. */
final class PeerConnection extends ChannelInboundHandlerAdapter {
  /** A request and what becomes of it. It ends with {@link #onEnd} or {@link #onLost}. */
  interface Exchange {
    /** Writes all of the request's head but the last, empty line. */
    void writeRequest(HeadWriter head);

    /** Returns the length of the body. */
    long onHead(HeadReader response) throws MalformedHttpException;

    /** The exchange releases the chunk. */
    void onBody(ByteBuf chunk);

    void onEnd();

    void onLost(String why);
  }

  private static final long AWAITING_HEAD = -1;

  private final ConnectionPool pool;
  private final EventLoop loop;
  private final HeadReader reader = new HeadReader();
  private final HeadWriter writer = new HeadWriter();
  private @Nullable Channel channel;
  private @Nullable Exchange exchange;
  private long bodyBytesLeft;
  private boolean paused;
  private boolean closed;

  PeerConnection(ConnectionPool pool, EventLoop loop) {
    this.pool = pool;
    this.loop = loop;
  }

  EventLoop loop() {
    return loop;
  }

  void connecting(ChannelFuture attempt) {
    channel = attempt.channel();
    if (closed) {
      var unused = channel.close();
      return;
    }
    attempt.addListener(
        unused -> {
          if (attempt.isSuccess()) {
            writeRequest();
          } else {
            pool.connectFailed();
            close(describe(attempt.cause()));
          }
        });
  }

  void send(Exchange next) {
    exchange = next;
    bodyBytesLeft = AWAITING_HEAD;
    writeRequest();
  }

  private void writeRequest() {
    if (channel != null && exchange != null) {
      exchange.writeRequest(writer);
      var unused = channel.writeAndFlush(writer.takeHead(channel.alloc()), channel.voidPromise());
    }
  }

  /** While it is paused, the socket fills up, and that holds the worker back. */
  void setPaused(boolean pause) {
    if (paused != pause && channel != null) {
      paused = pause;
      channel.config().setAutoRead(!pause);
    }
  }

  /** Drops the exchange without telling it. The rest of its response is in the way, so close. */
  void abandon() {
    exchange = null;
    close("it was abandoned");
  }

  void close(String why) {
    if (closed) {
      return;
    }
    closed = true;
    pool.closed(this);
    if (channel != null) {
      var unused = channel.close();
    }
    Exchange lost = exchange;
    exchange = null;
    if (lost != null) {
      lost.onLost(why);
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf input = (ByteBuf) message;
    try {
      receive(input);
    } catch (MalformedHttpException e) {
      close("it sent a bad response. " + e.getMessage());
    } finally {
      input.release();
    }
  }

  private void receive(ByteBuf input) throws MalformedHttpException {
    Exchange current = exchange;
    if (current == null) {
      throw new MalformedHttpException("Nothing was asked.");
    }
    if (bodyBytesLeft == AWAITING_HEAD) {
      if (!reader.read(input)) {
        return;
      }
      bodyBytesLeft = current.onHead(reader);
    }
    if (input.readableBytes() > bodyBytesLeft) {
      throw new MalformedHttpException("The body is too long.");
    }
    if (input.isReadable() && !closed) {
      bodyBytesLeft -= input.readableBytes();
      current.onBody(input.retain());
    }
    if (bodyBytesLeft == 0 && !closed) {
      exchange = null;
      setPaused(false);
      pool.release(this);
      current.onEnd();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    close("it closed the connection");
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    close(describe(cause));
  }

  static String describe(Throwable cause) {
    Throwable root = Throwables.getRootCause(cause);
    if (root instanceof NotSslRecordException) {
      return "it does not speak TLS";
    }
    if (root instanceof GeneralSecurityException) {
      return "its certificate is not trusted (" + root.getMessage() + ")";
    }
    return cause.getMessage() == null ? cause.getClass().getSimpleName() : cause.getMessage();
  }
}
