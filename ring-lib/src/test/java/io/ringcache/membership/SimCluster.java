package io.ringcache.membership;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

/** The simulated machines, and what they do in one tick of the clock. */
final class SimCluster {
  private static final int PAGES_PER_HOST = 6;

  final SimEtcd etcd = new SimEtcd();
  final SimLeader leader = new SimLeader(etcd);

  /** The first may be a crowd. The last few have not joined yet. */
  final List<SimHost> hosts = new ArrayList<>();

  final List<Long> pages = new ArrayList<>();
  final Map<UUID, SimHost> network = new HashMap<>();

  /** The first tick after the latest outage of etcd. */
  int outageEnd = -SimEtcd.TIMEOUT_TICKS;

  private final Random random;

  SimCluster(Random random, int workers, int processes, int spares) {
    this.random = random;
    for (int i = 0; i < processes + spares; i++) {
      List<Worker> identities =
          Stream.generate(this::newWorker).limit(i == 0 ? workers - processes + 1 : 1).toList();
      SimHost host = new SimHost("host " + i, etcd, identities, network);
      identities.forEach(worker -> network.put(worker.id(), host));
      hosts.add(host);
    }
    hosts.subList(0, processes).forEach(SimHost::start);
    choosePages();
  }

  private Worker newWorker() {
    UUID id = new UUID(random.nextLong(), random.nextLong());
    return new Worker(id, "sim", 1, 2, random.nextInt(1, 4), WorkerStatus.OFFLINE);
  }

  // Pages drawn evenly would nearly all be the crowd's, and never move.
  private void choosePages() {
    ClusterView all =
        ClusterView.of(
            SimWorker.CONFIGURED,
            hosts.stream().flatMap(host -> host.worker.identities.stream()).toList());
    Map<SimHost, Integer> counts = new HashMap<>();
    while (pages.size() < PAGES_PER_HOST * hosts.size()) {
      long page = random.nextLong();
      Worker owner = Objects.requireNonNull(all.ownerAt(page, 0));
      if (counts.merge(network.get(owner.id()), 1, Integer::sum) <= PAGES_PER_HOST) {
        pages.add(page);
      }
    }
  }

  List<SimHost> running() {
    return hosts.stream().filter(host -> host.running).toList();
  }

  boolean isEtcdUp() {
    return etcd.now() >= outageEnd;
  }

  /** Everyone writes from what they last saw, in any order, and then the watches deliver. */
  void tick(SimInvariants invariants) {
    List<SimHost> order = new ArrayList<>(running());
    Collections.shuffle(order, random);
    order.forEach(SimHost::turn);
    Records before = etcd.records();
    leader.keepHouse().forEach(id -> invariants.checkPurge(id, before));
    order.forEach(host -> host.handOver(random));

    leader.follow();
    Map<SimWorker.Step, Tracker> shared = new HashMap<>();
    for (SimHost host : order) {
      ClusterView old = host.worker.view();
      host.worker.follow(shared);
      invariants.checkDrops(host.worker, old);
    }
    invariants.checkRecords();
    invariants.checkPages();
    // Few reads, or they would do the givers' work. Two processes may both think they own a page.
    for (long page : pages) {
      if (random.nextInt(10) == 0) {
        order.stream()
            .filter(host -> host.owns(page))
            .findFirst()
            .ifPresent(host -> host.read(page));
      }
    }
    etcd.tick();
  }
}
