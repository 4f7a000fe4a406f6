package io.ringcache.membership;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/**
 * A machine: its latest process, and a cache that outlasts it. A page is its location's hash. Pages
 * move as in the worker's package {@code handoff}, wherever the real views and holders send them.
 */
final class SimHost {
  /** The pages that this cache answers for. */
  final Set<Long> kept = new TreeSet<>();

  /** Those that came under a ring that the process has not yet been able to name in etcd. */
  final Set<Long> unannounced = new TreeSet<>();

  /**
   * Those of a process that ended before its holdings were on disk, until the next pass is over.
   */
  final Set<Long> orphaned = new TreeSet<>();

  private final Set<Long> given = new TreeSet<>();
  private final Map<UUID, SimHost> network;
  private String announcedLayout = "";
  final String name;
  SimWorker worker;
  boolean running;

  SimHost(String name, SimEtcd etcd, List<Worker> identities, Map<UUID, SimHost> network) {
    this.name = name;
    this.network = network;
    worker = new SimWorker(etcd, identities, Optional.empty());
  }

  void start() {
    if (!worker.hasSavedItsHoldings()) {
      orphaned.addAll(kept);
    }
    worker = worker.restarted();
    // Only memory knows that they were given, and nothing is promised of them.
    given.clear();
    announcedLayout = "";
    running = true;
  }

  void turn() {
    if (worker.turn()) {
      announcedLayout = worker.view().layout();
      unannounced.clear();
    }
  }

  boolean owns(long page) {
    Worker owner = worker.view().ownerAt(page, 0);
    return owner != null && equals(network.get(owner.id()));
  }

  boolean has(long page) {
    return running && (kept.contains(page) || given.contains(page));
  }

  List<Worker> asked(long page) {
    return worker.custody.holders().of(page, 0);
  }

  /** Where a read here would find the page, short of the UFS. */
  Optional<SimHost> source(long page) {
    return has(page)
        ? Optional.of(this)
        : asked(page).stream().map(this::hostOf).filter(host -> host.has(page)).findFirst();
  }

  /** Reads a page that this process believes it owns. */
  void read(long page) {
    if (!has(page)) {
      source(page).ifPresent(holder -> holder.gave(page));
      keep(page);
    }
  }

  /** Part of a pass, so that the ring can change in the middle of one. */
  void handOver(Random random) {
    // A full cache evicts these first. Left here, they would hide a miss that asks the wrong
    // worker.
    given.removeIf(page -> random.nextBoolean());
    if (!worker.custody.isPending() || random.nextInt(3) == 0 || !isKnownAs(worker.id, true)) {
      return;
    }
    given.stream().filter(this::owns).toList().forEach(this::keep);
    boolean finished = true;
    for (long page : List.copyOf(kept)) {
      Worker owner = worker.view().ownerAt(page, 0);
      if (owner != null && !owns(page)) {
        finished &= random.nextInt(8) != 0 && offer(page, owner);
      }
    }
    if (finished) {
      worker.custody.putInPlace(worker.view());
      orphaned.clear();
    }
  }

  private boolean offer(long page, Worker owner) {
    SimHost taker = hostOf(owner);
    boolean taken =
        owner.isOnline()
            && taker.running
            && taker.worker.view().layout().equals(worker.view().layout())
            && taker.isKnownAs(worker.id, false);
    if (taken) {
      taker.keep(page);
      gave(page);
    }
    return taken;
  }

  private boolean isKnownAs(UUID id, boolean mustRun) {
    return worker.state().workers().stream()
        .anyMatch(w -> w.id().equals(id) && (w.isRunning() || !mustRun));
  }

  private void keep(long page) {
    given.remove(page);
    if (kept.add(page) && !announcedLayout.equals(worker.view().layout())) {
      unannounced.add(page);
    }
  }

  private void gave(long page) {
    kept.remove(page);
    given.add(page);
  }

  private SimHost hostOf(Worker other) {
    return Objects.requireNonNull(network.get(other.id()));
  }
}
