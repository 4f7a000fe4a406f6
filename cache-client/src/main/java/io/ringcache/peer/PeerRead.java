package io.ringcache.peer;

import io.netty.buffer.ByteBuf;
import io.ringcache.http.HeadReader;
import io.ringcache.http.HeadWriter;
import io.ringcache.http.HeaderName;
import io.ringcache.http.MalformedHttpException;
import io.ringcache.http.UriPaths;
import io.ringcache.object.ByteRange;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.routing.Leg;
import io.ringcache.routing.Origin;
import io.ringcache.routing.ReadSink;
import io.ringcache.routing.Snapshot;
import io.ringcache.routing.Transfer;
import org.jspecify.annotations.Nullable;

/** One leg from a worker. It passes on no byte until the version and the range are checked. */
final class PeerRead implements Transfer, PeerConnection.Exchange {
  private final Peer peer;
  private final Leg leg;
  private final boolean prefetch;
  private final ReadSink sink;

  private @Nullable PeerConnection connection;

  /** A reused connection that is lost before any answer may just have been closed as idle. */
  private boolean mayRetry;

  private long sentAtNanos;
  private @Nullable ReadException failure;

  /** Null while the body is not object data. */
  private @Nullable Origin origin;

  private boolean done;

  PeerRead(Peer peer, Leg leg, boolean prefetch, ReadSink sink) {
    this.peer = peer;
    this.leg = leg;
    this.prefetch = prefetch;
    this.sink = sink;
  }

  @Override
  public void resume() {
    if (done) {
      return;
    }
    if (connection != null) {
      connection.setPaused(!sink.wantsData());
    } else if (peer.health.isDown()) {
      done = true;
      sink.fail(unreachable("it answers no ping"));
    } else {
      peer.health.requestStarted(sink.loop());
      send(peer.connections.reuse(sink.loop()));
    }
  }

  private void send(@Nullable PeerConnection idle) {
    mayRetry = idle != null;
    connection = idle != null ? idle : peer.connections.connect(sink.loop());
    connection.send(this);
  }

  @Override
  public void cancel() {
    if (!done && connection != null) {
      finish();
      connection.abandon();
    }
    done = true;
  }

  private void finish() {
    done = true;
    peer.health.requestEnded();
  }

  private boolean expectsBody() {
    return !prefetch && !leg.range().isEmpty();
  }

  @Override
  public void writeRequest(HeadWriter head) {
    String method = expectsBody() ? "GET" : "HEAD";
    String path = "/" + leg.object().mount().name() + "/" + UriPaths.encode(leg.object().key());
    String host = peer.connections.authority();
    head.text(method).text(" ").text(path).text(" HTTP/1.1").endLine();
    head.header(HeaderName.HOST, host);
    if (!leg.range().isEmpty()) {
      head.header(HeaderName.RANGE, leg.range().toHeader());
    }
    Snapshot pin = leg.pin();
    if (pin != null) {
      head.quotedHeader(HeaderName.IF_MATCH, pin.info().etag());
    }
    if (leg.revalidate()) {
      head.header(HeaderName.CACHE_CONTROL, "no-cache");
    }
    if (prefetch) {
      head.header(PeerProtocol.PREFETCH, 1);
    }
    if (peer.caller.isWorker()) {
      PeerProtocol.writeWorkerHeaders(head, leg);
    }
    peer.caller.authorize(head, method, path, host);
    sentAtNanos = System.nanoTime();
  }

  @Override
  public long onHead(HeadReader response) throws MalformedHttpException {
    peer.health.heardFrom();
    mayRetry = false;
    if (prefetch) {
      return 0;
    }
    long length = PeerProtocol.number(response.get(HeaderName.CONTENT_LENGTH));
    String status = response.secondWord();
    if (status.equals(expectsBody() ? "206" : "200")) {
      if (expectsBody()) {
        acceptRange(response, length);
      } else {
        acceptVersion(response, length, ByteRange.EMPTY);
      }
    } else if (status.equals("416") && leg.pin() == null) {
      acceptVersion(response, totalSize(contentRange(response)), ByteRange.EMPTY);
    } else {
      failure = failureOf(response, status);
    }
    return expectsBody() ? length : 0;
  }

  private void acceptRange(HeadReader response, long length) throws MalformedHttpException {
    String contentRange = contentRange(response);
    long start = leg.range().start();
    long size = totalSize(contentRange);
    if (length == 0
        || length > leg.range().before(size).length()
        || !contentRange.startsWith("bytes " + start + "-" + (start + length - 1) + "/")) {
      throw new MalformedHttpException("It is not the range that was asked for.");
    }
    acceptVersion(response, size, new ByteRange(start, start + length));
    origin = originOf(response);
  }

  private void acceptVersion(HeadReader response, long size, ByteRange range)
      throws MalformedHttpException {
    Snapshot pin = leg.pin();
    if (pin == null) {
      Snapshot snapshot = PeerProtocol.readSnapshot(response, leg, size, sentAtNanos);
      sink.head(snapshot, range, originOf(response));
    } else if (size != pin.info().size()
        || !PeerProtocol.unquote(response.get(HeaderName.ETAG)).equals(pin.info().etag())) {
      throw new MalformedHttpException("It is not the version that was asked for.");
    }
  }

  private ReadException failureOf(HeadReader response, String status)
      throws MalformedHttpException {
    ReadException reported = PeerProtocol.readFailure(response);
    if (reported != null) {
      return reported;
    }
    return status.equals("412")
        ? new ReadException(Reason.CHANGED, "The object changed while it was being read.")
        : unreachable("it answered with status " + status);
  }

  private static String contentRange(HeadReader response) {
    return String.valueOf(response.get(HeaderName.CONTENT_RANGE));
  }

  private static long totalSize(String contentRange) throws MalformedHttpException {
    return PeerProtocol.number(contentRange.substring(contentRange.indexOf('/') + 1));
  }

  private static Origin originOf(HeadReader response) {
    return switch (String.valueOf(response.get(HeaderName.X_CACHE))) {
      case "HIT" -> Origin.PEER;
      case "FALLBACK" -> Origin.FALLBACK;
      default -> Origin.MISS;
    };
  }

  @Override
  public void onBody(ByteBuf chunk) {
    peer.health.heardFrom();
    if (origin == null) {
      chunk.release();
      return;
    }
    sink.data(chunk, chunk.readableBytes(), origin);
    resume();
  }

  @Override
  public void onEnd() {
    finish();
    if (failure == null) {
      sink.end();
    } else {
      sink.fail(failure);
    }
  }

  @Override
  public void onLost(String why) {
    if (mayRetry && !peer.health.isDown()) {
      send(null);
    } else {
      finish();
      sink.fail(unreachable(why));
    }
  }

  private ReadException unreachable(String why) {
    return new ReadException(
        Reason.PEER_FAILED, "Cannot read from worker " + peer.connections.authority() + ": " + why);
  }
}
