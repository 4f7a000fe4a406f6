package io.ringcache.faults;

import io.ringcache.harness.Network.Host;
import io.ringcache.harness.Service;
import java.util.List;
import java.util.stream.Stream;

/** Drops a worker's packets without a word. Its readers and the UFS stay within its reach. */
record LinkFaults(Scene scene, Service worker) {
  Cure inject(Trouble trouble) {
    Host host = worker.host();
    List<Host> etcd = scene.etcd.hosts();
    List<Host> peers =
        scene.workers.stream()
            .map(node -> node.service().host())
            .filter(other -> !other.equals(host))
            .toList();
    String ownPorts =
        "{ %d, %d }".formatted(worker.endpoint().getPort(), worker.webEndpoint().getPort());
    switch (trouble) {
      case CUT_FROM_ETCD -> host.cutFrom(etcd);
      case CUT_FROM_PEERS -> host.cutFrom(peers);
      case DROP_CALLS_FROM_PEERS -> host.dropFrom(peers, "tcp dport " + ownPorts);
      case DROP_ANSWERS_FROM_PEERS -> host.dropFrom(peers, "tcp dport != " + ownPorts);
      case LOSE_PACKETS ->
          host.dropFrom(
              Stream.concat(peers.stream(), etcd.stream()).toList(), "numgen random mod 5 == 0");
      default -> throw new IllegalArgumentException(trouble.name());
    }
    return host::mend;
  }
}
