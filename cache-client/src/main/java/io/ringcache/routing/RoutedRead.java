package io.ringcache.routing;

import io.netty.channel.EventLoop;
import io.netty.util.ReferenceCounted;
import io.ringcache.membership.ClusterView;
import io.ringcache.object.ByteRange;
import io.ringcache.object.RangeSpec;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.ring.Placement;
import org.jspecify.annotations.Nullable;

/**
 * One read, as a series of legs.
 *
 * <p>Unless the version is already known, the first leg asks the owner of stripe 0 for it, along
 * with any wanted bytes of that stripe. Every later leg is pinned to that version, so the sink
 * never gets a mix. If the version is lost before the sink has data, the read starts over;
 * afterwards it can only fail.
 *
 * <p>All runs on the sink's event loop. A leg may finish within the call that starts it, so {@link
 * #resume} loops instead of recursing.
 */
final class RoutedRead implements Transfer, ReadSink {
  private static final int MAX_RESTARTS = 3;

  /** This near the end of a cold stripe, the next one's owner is told to start fetching. */
  private static final long PREFETCH_LEAD_BYTES = 24L << 20;

  private final Router router;
  private final ObjectRef object;
  private final RangeSpec wanted;
  private final @Nullable Snapshot callersPin;
  private final ReadSink sink;

  private boolean revalidate;
  private int restarts;
  private @Nullable Snapshot pin;
  private ByteRange range = ByteRange.EMPTY;
  private long position;

  private @Nullable Transfer leg;
  private long legStart;
  private long stripeEnd;
  private long prefetchedStripeEnd;

  /** The owner of the next leg has just failed without giving a byte. */
  private boolean ownerFailed;

  private boolean legIsFallback;
  private boolean resuming;
  private boolean resumeAgain;
  private boolean ownerMayVouchForLostVersion;
  private boolean done;
  private boolean cancelled;

  RoutedRead(
      Router router,
      ObjectRef object,
      RangeSpec wanted,
      @Nullable Snapshot callersPin,
      boolean revalidate,
      ReadSink sink) {
    this.router = router;
    this.object = object;
    this.wanted = wanted;
    this.callersPin = callersPin;
    this.revalidate = revalidate;
    this.sink = sink;
  }

  @Override
  public void resume() {
    resumeAgain = true;
    if (resuming) {
      return;
    }
    resuming = true;
    while (resumeAgain && !done) {
      resumeAgain = false;
      if (leg == null) {
        leg = nextLeg();
      }
      if (leg != null) {
        leg.resume();
      }
    }
    resuming = false;
  }

  @Override
  public void cancel() {
    done = true;
    cancelled = true;
    if (leg != null) {
      leg.cancel();
      leg = null;
    }
  }

  private @Nullable Transfer nextLeg() {
    Snapshot version = pin;
    if (version == null) {
      version = callersPin != null || revalidate ? callersPin : router.snapshots().fresh(object);
      if (version == null) {
        return openingLeg(sourceAt(router.view(), Placement.locationHash(object.location()), 0));
      }
      adopt(version, Origin.CACHE);
    }
    if (!done && position == range.end()) {
      done = true;
      sink.end();
    }
    if (done || !sink.wantsData()) {
      return null;
    }
    LegSource source = sourceAt(router.view(), version.locationHash(), position);
    return source.open(
        Leg.pinned(version, new ByteRange(position, Math.min(range.end(), stripeEnd))), this);
  }

  private Transfer openingLeg(LegSource source) {
    return source.open(new Leg(object, wanted.knownPartBefore(stripeEnd), null, revalidate), this);
  }

  private LegSource sourceAt(ClusterView view, long locationHash, long offset) {
    long stripeBytes = view.settings().stripeBytes();
    long stripe = offset / stripeBytes;
    stripeEnd = (stripe + 1) * stripeBytes;
    legStart = position;
    legIsFallback = ownerFailed;
    ownerFailed = false;
    return legIsFallback
        ? router.fallback(FallbackReason.OWNER_UNREACHABLE)
        : router.sourceOf(view, locationHash, stripe);
  }

  private void adopt(Snapshot version, Origin origin) {
    pin = version;
    range = wanted.resolve(version.info().size());
    legStart = position = range.start();
    sink.head(version, range, origin);
  }

  @Override
  public EventLoop loop() {
    return sink.loop();
  }

  @Override
  public void head(Snapshot snapshot, ByteRange legRange, Origin origin) {
    if (pin == null) {
      adopt(router.snapshots().remember(snapshot), origin);
    }
  }

  @Override
  public void data(ReferenceCounted chunk, int bytes, Origin origin) {
    position += bytes;
    if (origin == Origin.MISS && stripeEnd - position <= PREFETCH_LEAD_BYTES) {
      prefetchNextStripe();
    }
    sink.data(chunk, bytes, origin);
  }

  private void prefetchNextStripe() {
    if (pin == null || stripeEnd >= range.end() || prefetchedStripeEnd == stripeEnd) {
      return;
    }
    prefetchedStripeEnd = stripeEnd;
    ClusterView view = router.view();
    long stripeBytes = view.settings().stripeBytes();
    long stripe = stripeEnd / stripeBytes;
    ByteRange next = new ByteRange(stripeEnd, range.end()).before((stripe + 1) * stripeBytes);
    router.sourceOf(view, pin.locationHash(), stripe).prefetch(Leg.pinned(pin, next), loop());
  }

  @Override
  public boolean wantsData() {
    return sink.wantsData();
  }

  @Override
  public void end() {
    leg = null;
    resume();
  }

  @Override
  public void fail(ReadException failure) {
    leg = null;
    if (canGoOnAfter(failure.reason())) {
      resume();
      return;
    }
    done = true;
    if (!ownerMayVouchForLostVersion) {
      sink.fail(failure);
      return;
    }
    // The reader will retry as soon as it hears, so the owner of stripe 0 must hear first.
    var unused =
        router
            .stat(object, true, loop())
            .whenCompleteAsync(
                (current, thrown) -> {
                  if (!cancelled) {
                    sink.fail(failure);
                  }
                },
                loop());
  }

  private boolean canGoOnAfter(Reason reason) {
    if (reason == Reason.PEER_FAILED) {
      // An owner whose own read fails part-way can only hang up. Asked again, it says why.
      ownerFailed = position == legStart;
      return !(ownerFailed && legIsFallback);
    }
    if (!reason.voidsMetadata()) {
      return false;
    }
    router.snapshots().forget(object);
    if (pin == null && reason != Reason.CHANGED) {
      return false;
    }
    if (callersPin != null || position > range.start() || restarts++ == MAX_RESTARTS) {
      ownerMayVouchForLostVersion = !revalidate || position > range.start();
      return false;
    }
    pin = null;
    revalidate = true;
    return true;
  }
}
