package io.ringcache.peer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.EventLoop;
import io.ringcache.http.HeadReader;
import io.ringcache.http.HeadWriter;
import io.ringcache.http.HeaderName;
import io.ringcache.http.MalformedHttpException;
import io.ringcache.membership.Worker;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One GET of a small document from a worker: the ring, the mounts, a listing, a cached page. */
public final class PeerDocument implements PeerConnection.Exchange {
  /** Above a page of 1,000 of the longest keys, each byte of them escaped. */
  private static final int MAX_BYTES = 16 << 20;

  /**
   * What to ask for.
   *
   * @param target the path and query, already encoded
   * @param held whether the worker is meant to take its time, and so is not pinged meanwhile
   */
  public record Request(String target, Duration limit, boolean held) {}

  /** Any whole response. {@code failure} is set if the worker reported one in its own words. */
  @SuppressWarnings("ArrayRecordComponent") // It is parsed, and never compared.
  public record Response(int status, byte[] body, @Nullable ReadException failure) {}

  private final Peer peer;
  private final Request request;
  private final EventLoop loop;
  private final CompletableFuture<Response> result = new CompletableFuture<>();
  private final ByteArrayOutputStream body = new ByteArrayOutputStream();
  private @Nullable ByteBuffer destination;
  private @Nullable PeerConnection connection;
  private @Nullable Future<?> timeout;
  private @Nullable ReadException failure;
  private boolean mayRetry;
  private int status;

  private PeerDocument(Peer peer, Request request, EventLoop loop) {
    this.peer = peer;
    this.request = request;
    this.loop = loop;
  }

  /** Any thread may ask. The result fails as {@code PEER_FAILED} if no whole response comes. */
  public static CompletableFuture<Response> get(
      Peers peers, String host, int port, Request request, EventLoop loop) {
    PeerDocument document = new PeerDocument((Peer) peers.source(host, port), request, loop);
    loop.execute(document::start);
    return document.result;
  }

  /**
   * Like {@link #get}, but the body of a 200 goes into the buffer, which it must fill exactly. The
   * buffer is in use until the result completes.
   */
  public static CompletableFuture<Response> getInto(
      Peers peers, Worker worker, Request request, ByteBuffer destination, EventLoop loop) {
    PeerDocument document = new PeerDocument((Peer) peers.source(worker), request, loop);
    document.destination = destination;
    loop.execute(document::start);
    return document.result;
  }

  private void start() {
    if (peer.health.isDown()) {
      fail("it answers no ping");
      return;
    }
    if (!request.held()) {
      peer.health.requestStarted(loop);
    }
    timeout = loop.schedule(this::timedOut, request.limit().toMillis(), MILLISECONDS);
    send(peer.connections.reuse(loop));
  }

  private void send(@Nullable PeerConnection idle) {
    mayRetry = idle != null;
    connection = idle != null ? idle : peer.connections.connect(loop);
    connection.send(this);
  }

  private void timedOut() {
    mayRetry = false;
    if (connection != null) {
      connection.close("it did not answer within " + request.limit().toMillis() + " ms");
    }
  }

  @Override
  public void writeRequest(HeadWriter head) {
    String host = peer.connections.authority();
    head.text("GET ").text(request.target()).text(" HTTP/1.1").endLine();
    head.header(HeaderName.HOST, host);
    peer.caller.authorize(head, "GET", request.target(), host);
  }

  @Override
  public long onHead(HeadReader response) throws MalformedHttpException {
    peer.health.heardFrom();
    mayRetry = false;
    status = (int) PeerProtocol.number(response.secondWord());
    failure = PeerProtocol.readFailure(response);
    long length = PeerProtocol.number(response.get(HeaderName.CONTENT_LENGTH));
    if (status != 200) {
      destination = null;
    }
    if (destination != null && length != destination.remaining()) {
      throw new MalformedHttpException("The body does not have the expected length.");
    }
    if (destination == null && length > MAX_BYTES) {
      throw new MalformedHttpException("The body is over " + MAX_BYTES + " bytes long.");
    }
    return length;
  }

  @Override
  public void onBody(ByteBuf chunk) {
    peer.health.heardFrom();
    if (destination == null) {
      body.writeBytes(ByteBufUtil.getBytes(chunk));
    } else {
      destination.put(chunk.nioBuffer());
    }
    chunk.release();
  }

  @Override
  public void onEnd() {
    finish();
    result.complete(new Response(status, body.toByteArray(), failure));
  }

  @Override
  public void onLost(String why) {
    if (mayRetry && !peer.health.isDown() && !loop.isShuttingDown()) {
      send(null);
    } else {
      finish();
      fail(why);
    }
  }

  private void finish() {
    if (timeout != null) {
      timeout.cancel(false);
    }
    if (!request.held()) {
      peer.health.requestEnded();
    }
  }

  private void fail(String why) {
    result.completeExceptionally(
        new ReadException(
            Reason.PEER_FAILED,
            "Cannot reach worker " + peer.connections.authority() + ": " + why));
  }
}
