package io.ringcache.peer;

import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.EventLoop;
import io.ringcache.routing.Leg;
import io.ringcache.routing.LegSource;
import io.ringcache.routing.ReadSink;
import io.ringcache.routing.SnapshotSink;
import io.ringcache.routing.Transfer;

/** One worker, as a source of legs. */
final class Peer implements LegSource {
  final Caller caller;
  final ConnectionPool connections;
  final PeerHealth health;

  Peer(String host, int port, Caller caller, ByteBufAllocator allocator) {
    this.caller = caller;
    this.connections = new ConnectionPool(host, port, caller.tls(), allocator);
    this.health = new PeerHealth(connections);
  }

  @Override
  public Transfer open(Leg leg, ReadSink sink) {
    return new PeerRead(this, leg, false, sink);
  }

  @Override
  public void prefetch(Leg leg, EventLoop loop) {
    if (caller.isWorker()) {
      new PeerRead(this, leg, true, new SnapshotSink(loop)).resume();
    }
  }

  void retire() {
    connections.retire();
  }
}
