package io.ringcache.dataport;

import io.netty.channel.EventLoop;
import io.netty.util.ReferenceCounted;
import io.ringcache.fill.PageChunk;
import io.ringcache.http.HeadWriter;
import io.ringcache.http.HeaderName;
import io.ringcache.metadata.KnownObject;
import io.ringcache.object.ByteRange;
import io.ringcache.object.ReadException;
import io.ringcache.routing.Origin;
import io.ringcache.routing.ReadSink;
import io.ringcache.routing.Snapshot;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes a read to a connection. The head is held back until the first byte is in hand, so that a
 * read that fails or starts over before then still gets a proper answer.
 */
abstract class ObjectResponse implements ReadSink {
  private static final byte[] NO_HEAD = {};

  final Exchange exchange;
  private final ClientConnection connection;
  private @Nullable KnownObject version;
  private ByteRange range = ByteRange.EMPTY;
  private Origin metadataOrigin = Origin.CACHE;
  private boolean begun;

  ObjectResponse(Exchange exchange) {
    this.exchange = exchange;
    this.connection = exchange.connection;
  }

  /** Writes the status line and the headers, for a response that holds this range. */
  abstract HeadWriter describe(KnownObject object, ByteRange bytes);

  /** Answers a read that has no bytes to send. */
  void endWithoutData(KnownObject object, Origin origin) {
    describe(object, ByteRange.EMPTY).header(HeaderName.X_CACHE, origin.xCache());
    exchange.finish();
  }

  /** Starts a 200 for the whole object, or a 206 for a part of it. */
  final HeadWriter begin(KnownObject object, @Nullable ByteRange part) {
    long size = object.info().size();
    if (part == null) {
      return exchange.begin(200).header(HeaderName.CONTENT_LENGTH, size);
    }
    HeadWriter head = exchange.begin(206).header(HeaderName.CONTENT_LENGTH, part.length());
    head.name(HeaderName.CONTENT_RANGE).text("bytes ").number(part.start()).text("-");
    return head.number(part.end() - 1).text("/").number(size).endLine();
  }

  final HeadWriter beginUnsatisfiable(KnownObject object) {
    return exchange.begin(416).header(HeaderName.CONTENT_RANGE, "bytes */" + object.info().size());
  }

  @Override
  public final EventLoop loop() {
    return connection.loop();
  }

  @Override
  public void head(Snapshot snapshot, ByteRange bytes, Origin origin) {
    version = KnownObject.of(snapshot);
    range = bytes;
    metadataOrigin = origin;
  }

  @Override
  public void data(ReferenceCounted chunk, int bytes, Origin origin) {
    boolean isFirst = !begun;
    if (isFirst) {
      begun = true;
      describe(Objects.requireNonNull(version), range).header(HeaderName.X_CACHE, origin.xCache());
    }
    if (chunk instanceof PageChunk page) {
      connection.sendPage(
          isFirst ? connection.response.endLine().takeBytes() : NO_HEAD, page, bytes);
      return;
    }
    if (isFirst) {
      connection.queue(connection.takeHead());
    }
    connection.send(chunk, bytes);
  }

  @Override
  public final boolean wantsData() {
    return connection.wantsData();
  }

  @Override
  public final void end() {
    if (begun) {
      exchange.finishBody();
    } else {
      endWithoutData(Objects.requireNonNull(version), metadataOrigin);
    }
  }

  @Override
  public void fail(ReadException failure) {
    if (begun) {
      exchange.abort(failure);
    } else {
      exchange.fail(failure);
    }
  }
}
