package io.ringcache.peer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.channel.EventLoop;
import io.ringcache.http.HeadReader;
import io.ringcache.http.HeadWriter;
import io.ringcache.http.HeaderName;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a frozen or cut-off worker from one that is waiting on a slow UFS.
 *
 * <p>When requests wait and the worker has been quiet, it is pinged. If that gets no answer for a
 * second it is down: the requests fail, and so does each later one, at once, until a ping is
 * answered. A worker that refuses connections needs none of this. Asking it costs next to nothing,
 * and it is used again the moment that it is back.
 */
final class PeerHealth {
  private static final Logger LOG = LoggerFactory.getLogger(PeerHealth.class);
  private static final long CHECK_MILLIS = 200;
  private static final long PING_TIMEOUT_MILLIS = 1000;

  private final ConnectionPool connections;
  private final AtomicInteger waiting = new AtomicInteger();

  /** Whether a check or a ping is pending. There is at most one, and none while idle and up. */
  private final AtomicBoolean watching = new AtomicBoolean();

  private volatile boolean heard;
  private volatile boolean down;

  PeerHealth(ConnectionPool connections) {
    this.connections = connections;
  }

  boolean isDown() {
    return down;
  }

  void requestStarted(EventLoop loop) {
    waiting.incrementAndGet();
    watch(loop);
  }

  void requestEnded() {
    waiting.decrementAndGet();
  }

  void heardFrom() {
    if (!heard) {
      heard = true;
    }
  }

  private void watch(EventLoop loop) {
    if (!watching.get() && watching.compareAndSet(false, true)) {
      heard = false;
      var unused = loop.schedule(() -> check(loop), CHECK_MILLIS, MILLISECONDS);
    }
  }

  private void check(EventLoop loop) {
    if (down || (!heard && waiting.get() > 0)) {
      new Ping(loop).start();
    } else {
      watchAgainIfNeeded(loop);
    }
  }

  private void watchAgainIfNeeded(EventLoop loop) {
    watching.set(false);
    if (waiting.get() > 0 || (down && !connections.isRetired())) {
      watch(loop);
    }
  }

  private void setDown(boolean silent) {
    if (down == silent) {
      return;
    }
    down = silent;
    if (silent) {
      LOG.warn("Worker {} answers no ping; reading round it", connections.authority());
    } else {
      LOG.info("Worker {} is no longer silent", connections.authority());
    }
  }

  private final class Ping implements PeerConnection.Exchange {
    private final EventLoop loop;
    private final PeerConnection connection;
    private final Future<?> timeout;

    Ping(EventLoop loop) {
      this.loop = loop;
      PeerConnection idle = connections.reuse(loop);
      connection = idle != null ? idle : connections.connect(loop);
      timeout = loop.schedule(this::timedOut, PING_TIMEOUT_MILLIS, MILLISECONDS);
    }

    void start() {
      connection.send(this);
    }

    private void timedOut() {
      connection.abandon();
      // A busy worker may be slow to accept a ping, but then its other answers still arrive.
      if (down || !heard) {
        setDown(true);
        connections.closeAll("it answers no ping");
      }
      watchAgainIfNeeded(loop);
    }

    @Override
    public void writeRequest(HeadWriter head) {
      head.text("HEAD " + PeerProtocol.PING_PATH + " HTTP/1.1").endLine();
      head.header(HeaderName.HOST, connections.authority());
    }

    @Override
    public long onHead(HeadReader response) {
      return 0;
    }

    @Override
    public void onBody(ByteBuf chunk) {
      chunk.release();
    }

    @Override
    public void onEnd() {
      timeout.cancel(false);
      setDown(false);
      watchAgainIfNeeded(loop);
    }

    @Override
    public void onLost(String why) {
      timeout.cancel(false);
      watchAgainIfNeeded(loop);
    }
  }
}
