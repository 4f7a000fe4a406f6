package io.ringcache.peer;

import io.netty.buffer.ByteBufAllocator;
import io.ringcache.membership.Worker;
import io.ringcache.routing.LegSource;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The workers that this process reads from. Sinks must be on NIO event loops. */
public final class Peers {
  private record Address(String host, int port) {}

  private final Caller caller;
  private final ByteBufAllocator allocator;
  private final Map<Address, Peer> peers = new ConcurrentHashMap<>();

  public Peers(Caller caller, ByteBufAllocator allocator) {
    this.caller = caller;
    this.allocator = allocator;
  }

  public LegSource source(Worker worker) {
    return source(worker.host(), worker.dataPort());
  }

  public LegSource source(String host, int port) {
    Address address = new Address(host, port);
    Peer known = peers.get(address);
    return known != null
        ? known
        : peers.computeIfAbsent(address, unused -> new Peer(host, port, caller, allocator));
  }

  /** Lets go of every other worker, once the reads from it have finished. */
  public void retain(Collection<Worker> workers) {
    Set<Address> kept = new HashSet<>();
    workers.forEach(worker -> kept.add(new Address(worker.host(), worker.dataPort())));
    peers.forEach(
        (address, peer) -> {
          if (!kept.contains(address) && peers.remove(address, peer)) {
            peer.retire();
          }
        });
  }
}
