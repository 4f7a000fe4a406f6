package io.ringcache.dataport;

import io.ringcache.http.HeadReader;
import io.ringcache.http.HeadWriter;
import io.ringcache.http.HeaderName;
import io.ringcache.http.MalformedHttpException;
import io.ringcache.metadata.KnownObject;
import io.ringcache.metadata.MetadataCache;
import io.ringcache.object.ByteRange;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.RangeSpec;
import io.ringcache.peer.PeerProtocol;
import io.ringcache.routing.Leg;
import io.ringcache.routing.LegSource;
import io.ringcache.routing.ObjectRef;
import io.ringcache.routing.Origin;

/** Answers another worker's request for a leg from this worker's cache, whatever the ring says. */
final class PeerResponse extends ObjectResponse {
  private final Leg leg;

  private PeerResponse(Exchange exchange, Leg leg) {
    super(exchange);
    this.leg = leg;
  }

  static void answer(Exchange exchange, ObjectRef object, LegSource cache, MetadataCache metadata)
      throws MalformedHttpException {
    HeadReader request = exchange.request();
    ObjectInfo pinned = PeerProtocol.readPin(request);
    KnownObject pin = pinned == null ? null : metadata.pinnedTo(object, pinned);
    ByteRange range =
        exchange.range() instanceof RangeSpec.Span(ByteRange span) ? span : ByteRange.EMPTY;
    Leg leg = new Leg(object, range.before(Long.MAX_VALUE / 2), pin, exchange.revalidates());
    if (request.has(PeerProtocol.PREFETCH)) {
      cache.prefetch(leg, exchange.connection.loop());
      exchange.begin(204);
      exchange.finish();
    } else {
      PeerResponse response = new PeerResponse(exchange, leg);
      if (pin != null) {
        // A source need not tell the version of a pinned leg.
        response.head(pin, leg.range().before(pin.info().size()), Origin.MISS);
      }
      exchange.run(cache.open(leg, response));
    }
  }

  @Override
  HeadWriter describe(KnownObject object, ByteRange bytes) {
    HeadWriter head;
    if (leg.range().isEmpty() || !bytes.isEmpty()) {
      head = begin(object, bytes.isEmpty() ? null : bytes);
    } else {
      head = beginUnsatisfiable(object).header(HeaderName.CONTENT_LENGTH, 0);
    }
    if (leg.pin() != null) {
      return head.quotedHeader(HeaderName.ETAG, object.info().etag());
    }
    PeerProtocol.writeFreshness(head, object);
    return head.raw(object.headerLines());
  }
}
