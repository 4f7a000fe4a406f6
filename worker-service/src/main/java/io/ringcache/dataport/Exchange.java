package io.ringcache.dataport;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.ringcache.http.HeadReader;
import io.ringcache.http.HeadWriter;
import io.ringcache.http.HeaderName;
import io.ringcache.http.MalformedHttpException;
import io.ringcache.object.RangeSpec;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.peer.PeerProtocol;
import io.ringcache.routing.Transfer;
import io.ringcache.s3.Refusal;
import io.ringcache.s3.Reply;
import io.ringcache.s3.S3Error;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request and its response, on the connection's event loop. */
final class Exchange {
  private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);
  private static final byte[] OK = statusLine(200);
  private static final byte[] PARTIAL = statusLine(206);

  final ClientConnection connection;
  private final CommonHeaders commonHeaders;

  /** Null for a request that is not a client's. */
  private @Nullable ReadMetrics metrics;

  private long startNanos;
  private String method = "GET";
  private String rawPath = "";
  private String rawQuery = "";
  private boolean keepAlive;
  private boolean oldProtocol;
  private @Nullable Transfer transfer;
  private boolean cancelled;

  Exchange(ClientConnection connection, CommonHeaders commonHeaders) {
    this.connection = connection;
    this.commonHeaders = commonHeaders;
  }

  /** Reads the first line, and decides whether the connection can take another request. */
  void readRequestLine() throws MalformedHttpException {
    HeadReader request = request();
    method = request.firstWordIs("GET") ? "GET" : request.firstWord();
    oldProtocol = !request.restIs("HTTP/1.1");
    String target = request.secondWord();
    if ((oldProtocol && !request.restIs("HTTP/1.0")) || target.charAt(0) != '/') {
      throw new MalformedHttpException("The first line is not an HTTP/1.1 request for a path.");
    }
    int question = target.indexOf('?');
    rawPath = question < 0 ? target : target.substring(0, question);
    rawQuery = question < 0 ? "" : target.substring(question + 1);
    // No body is ever read, so nothing that follows one can be taken for a request.
    String length = request.get(HeaderName.CONTENT_LENGTH);
    keepAlive =
        (length == null || length.equals("0"))
            && !request.has(HeaderName.TRANSFER_ENCODING)
            && (oldProtocol
                ? says(HeaderName.CONNECTION, "keep-alive")
                : !says(HeaderName.CONNECTION, "close"));
  }

  private boolean says(HeaderName header, String directive) {
    String value = request().get(header);
    return value != null && value.toLowerCase(Locale.ROOT).contains(directive);
  }

  HeadReader request() {
    return connection.request;
  }

  String method() {
    return method;
  }

  boolean isHead() {
    return method.equals("HEAD");
  }

  String rawPath() {
    return rawPath;
  }

  String rawQuery() {
    return rawQuery;
  }

  @Nullable RangeSpec range() {
    String header = request().get(HeaderName.RANGE);
    return header == null ? null : RangeSpec.parse(header);
  }

  boolean revalidates() {
    return says(HeaderName.CACHE_CONTROL, "no-cache");
  }

  void timeWith(ReadMetrics clientMetrics) {
    metrics = clientMetrics;
    startNanos = System.nanoTime();
  }

  /** Starts the read that produces the response, in place of any before it. */
  void run(Transfer read) {
    stopReading();
    transfer = read;
    read.resume();
  }

  void stopReading() {
    if (transfer != null) {
      transfer.cancel();
      transfer = null;
    }
  }

  void resume() {
    if (transfer != null) {
      transfer.resume();
    }
  }

  /** The client has gone. */
  void cancel() {
    cancelled = true;
    stopReading();
  }

  boolean isCancelled() {
    return cancelled;
  }

  /** Starts the response's head. */
  HeadWriter begin(int status) {
    HeadWriter head = connection.response;
    head.raw(status == 200 ? OK : status == 206 ? PARTIAL : statusLine(status));
    keepAlive &= !connection.isStopping();
    if (!keepAlive || oldProtocol) {
      head.header(HeaderName.CONNECTION, keepAlive ? "keep-alive" : "close");
    }
    return head.raw(commonHeaders.lines());
  }

  private static byte[] statusLine(int status) {
    String line = "HTTP/1.1 " + HttpResponseStatus.valueOf(status) + "\r\n";
    return line.getBytes(StandardCharsets.ISO_8859_1);
  }

  /** Sends the head that has been begun, with no body. */
  void finish() {
    connection.send(connection.takeHead(), 0);
    finishBody();
  }

  /** Sends the head that has been begun, with this body. */
  void finish(Reply reply) {
    connection.response.header(HeaderName.CONTENT_TYPE, reply.contentType());
    connection.response.header(HeaderName.CONTENT_LENGTH, reply.body().length);
    if (isHead()) {
      finish();
      return;
    }
    connection.queue(connection.takeHead());
    connection.send(Unpooled.wrappedBuffer(reply.body()), reply.body().length);
    finishBody();
  }

  /** The last byte has been sent. */
  void finishBody() {
    if (metrics != null) {
      metrics.answered(startNanos);
    }
    connection.finish(keepAlive);
  }

  void reply(Reply reply) {
    begin(reply.status());
    finish(reply);
  }

  void replyWhenDone(CompletableFuture<Reply> pending) {
    var unused =
        pending.whenCompleteAsync(
            (reply, thrown) -> {
              if (cancelled) {
                return;
              }
              if (thrown == null) {
                reply(reply);
              } else {
                fail(ReadException.from(thrown));
              }
            },
            connection.loop());
  }

  void fail(ReadException failure) {
    fail(S3Error.of(failure.reason()), failure);
  }

  /** The failure goes in a header too, for ringcache's own callers. */
  void fail(S3Error error, ReadException failure) {
    PeerProtocol.writeFailure(begin(error.status()), failure);
    finish(error.reply(String.valueOf(failure.getMessage()), rawPath));
  }

  void refuse(Refusal refusal) {
    Reason reason = refusal.error().status() == 403 ? Reason.DENIED : Reason.INVALID;
    fail(refusal.error(), new ReadException(reason, String.valueOf(refusal.getMessage())));
  }

  void refuseUnreadable(MalformedHttpException cause) {
    refuseAndClose(S3Error.BAD_REQUEST, String.valueOf(cause.getMessage()));
  }

  void refuseAndClose(S3Error error, String message) {
    keepAlive = false;
    reply(error.reply(message, ""));
  }

  /** Cuts a response whose head has gone out. */
  void abort(ReadException failure) {
    LOG.debug("Cut the response to {}: {}", rawPath, failure.getMessage());
    connection.abort();
  }
}
