package io.ringcache.dataport;

import io.netty.util.ReferenceCounted;
import io.ringcache.http.HeadReader;
import io.ringcache.http.HeadWriter;
import io.ringcache.http.HeaderName;
import io.ringcache.metadata.KnownObject;
import io.ringcache.object.ByteRange;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.RangeSpec;
import io.ringcache.peer.PeerProtocol;
import io.ringcache.routing.ObjectRef;
import io.ringcache.routing.Origin;
import io.ringcache.routing.Router;
import io.ringcache.routing.Snapshot;
import io.ringcache.s3.Preconditions;
import io.ringcache.s3.Refusal;
import io.ringcache.s3.S3Error;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Answers a client's GetObject or HeadObject, from wherever in the cluster the bytes are. */
final class ClientResponse extends ObjectResponse {
  private final Router router;
  private final ReadMetrics metrics;
  private final ObjectRef object;
  private final Map<String, String> overrides;
  private @Nullable RangeSpec range;
  private boolean revalidating;
  private boolean noSuchPart;

  ClientResponse(
      Exchange exchange,
      Router router,
      ReadMetrics metrics,
      ObjectRef object,
      Map<String, String> overrides) {
    super(exchange);
    this.router = router;
    this.metrics = metrics;
    this.object = object;
    this.overrides = overrides;
    range = exchange.range();
    revalidating = exchange.revalidates();
  }

  /** Every object has one part, however it was uploaded. */
  void startPart(int number) throws Refusal {
    if (range != null) {
      throw new Refusal(S3Error.INVALID_REQUEST, "Ask for a Range or a partNumber, not both.");
    }
    noSuchPart = number > 1;
    range = noSuchPart ? RangeSpec.NONE : new RangeSpec.Suffix(Long.MAX_VALUE);
    start();
  }

  void start() {
    RangeSpec wanted = exchange.isHead() ? RangeSpec.NONE : range == null ? RangeSpec.WHOLE : range;
    exchange.run(router.open(object, wanted, revalidating, this));
  }

  @Override
  public void head(Snapshot snapshot, ByteRange bytes, Origin origin) {
    ObjectInfo info = snapshot.info();
    Preconditions.Outcome outcome = evaluateConditions(info);
    if (outcome == Preconditions.Outcome.FAILED && !revalidating) {
      // The client may know a newer version than we do, from a listing.
      revalidating = true;
      start();
    } else if (outcome == Preconditions.Outcome.FAILED) {
      exchange.stopReading();
      exchange.reply(
          S3Error.PRECONDITION_FAILED.reply(
              "The object does not meet the request's conditions.", exchange.rawPath()));
    } else if (outcome == Preconditions.Outcome.NOT_MODIFIED) {
      exchange.stopReading();
      exchange.begin(304).raw(KnownObject.of(snapshot).headerLines());
      exchange.finish();
    } else if (range != null && !rangeApplies(info)) {
      range = null;
      start();
    } else {
      super.head(snapshot, bytes, origin);
    }
  }

  private Preconditions.Outcome evaluateConditions(ObjectInfo info) {
    HeadReader request = exchange.request();
    return new Preconditions(
            request.get(HeaderName.IF_MATCH),
            request.get(HeaderName.IF_NONE_MATCH),
            request.get(HeaderName.IF_MODIFIED_SINCE),
            request.get(HeaderName.IF_UNMODIFIED_SINCE))
        .evaluate(info);
  }

  /** A date cannot tell two versions of one second apart, so only an ETag keeps the range. */
  private boolean rangeApplies(ObjectInfo info) {
    String validator = exchange.request().get(HeaderName.IF_RANGE);
    return validator == null || validator.equals('"' + info.etag() + '"');
  }

  @Override
  HeadWriter describe(KnownObject version, ByteRange bytes) {
    HeadWriter head = begin(version, range == null || bytes.isEmpty() ? null : bytes);
    if (overrides.isEmpty()) {
      return head.raw(version.headerLines());
    }
    Map<String, String> headers = new HashMap<>(version.info().headers());
    headers.putAll(overrides);
    PeerProtocol.writeObjectHeaders(head, version.info(), headers);
    return head;
  }

  @Override
  public void data(ReferenceCounted chunk, int bytes, Origin origin) {
    metrics.sent(origin, bytes);
    super.data(chunk, bytes, origin);
  }

  @Override
  void endWithoutData(KnownObject version, Origin origin) {
    long size = version.info().size();
    ByteRange bytes = range == null ? ByteRange.EMPTY : range.resolve(size);
    boolean tailOfNothing =
        size == 0 && range instanceof RangeSpec.Suffix(long length) && length > 0;
    if (range == null || !bytes.isEmpty() || tailOfNothing) {
      describe(version, bytes).header(HeaderName.X_CACHE, origin.xCache());
      exchange.finish();
      return;
    }
    PeerProtocol.writeValidators(beginUnsatisfiable(version), version.info());
    exchange.finish(
        noSuchPart
            ? S3Error.INVALID_PART_NUMBER.reply(
                "In the cache, an object has one part.", exchange.rawPath())
            : S3Error.INVALID_RANGE.reply(
                "The range holds none of the object's " + size + " bytes.", exchange.rawPath()));
  }
}
