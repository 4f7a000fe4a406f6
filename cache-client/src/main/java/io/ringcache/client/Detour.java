package io.ringcache.client;

import io.netty.channel.EventLoop;
import io.netty.util.ReferenceCounted;
import io.ringcache.object.ByteRange;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.routing.Leg;
import io.ringcache.routing.LegSource;
import io.ringcache.routing.Origin;
import io.ringcache.routing.ReadSink;
import io.ringcache.routing.Snapshot;
import io.ringcache.routing.Transfer;
import java.util.Iterator;

/** A leg whose owner is down, read through the first of some other workers that answers. */
final class Detour implements Transfer, ReadSink {
  private final Iterator<LegSource> workers;
  private final ReadSink sink;
  private Leg leg;
  private Transfer attempt;
  private boolean hasData;

  /** There must be at least one worker. */
  Detour(Iterator<LegSource> workers, Leg leg, ReadSink sink) {
    this.workers = workers;
    this.leg = leg;
    this.sink = sink;
    this.attempt = workers.next().open(leg, this);
  }

  @Override
  public void resume() {
    attempt.resume();
  }

  @Override
  public void cancel() {
    attempt.cancel();
  }

  @Override
  public EventLoop loop() {
    return sink.loop();
  }

  @Override
  public void head(Snapshot snapshot, ByteRange range, Origin origin) {
    // The sink now counts on this version, whichever worker goes on to send it.
    leg = Leg.pinned(snapshot, range);
    sink.head(snapshot, range, origin);
  }

  @Override
  public void data(ReferenceCounted chunk, int bytes, Origin origin) {
    hasData = true;
    sink.data(chunk, bytes, origin);
  }

  @Override
  public boolean wantsData() {
    return sink.wantsData();
  }

  @Override
  public void end() {
    sink.end();
  }

  @Override
  public void fail(ReadException failure) {
    if (failure.reason() == Reason.PEER_FAILED && !hasData && workers.hasNext()) {
      attempt = workers.next().open(leg, this);
      attempt.resume();
    } else {
      sink.fail(failure);
    }
  }
}
