package io.ringcache.membership;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.membership.Content.Presence;
import io.ringcache.membership.Content.Registration;
import io.ringcache.ring.Provider;
import io.ringcache.ring.RingSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * One run of a worker's process. Its {@link Tracker}, {@link Custody} and {@link Grace} are real,
 * and are called in the order of {@link Membership} and {@link WorkerClaim}.
 *
 * <p>A ring change costs each worker time in proportion to the cluster. So a process may stand for
 * a crowd: many workers that act in step, share a cache, and publish what the first one does.
 */
final class SimWorker {
  static final RingSettings CONFIGURED = new RingSettings(true, 4, Provider.DEFAULT, 1, 1, 1);

  /** What a tracker's next step depends on. Processes that agree on it share the work. */
  record Step(long fingerprint, Records records, boolean inGrace) {}

  final List<Worker> identities;
  final UUID id;
  final SimLink link;
  final Custody custody;
  final int startedAt;
  private final SimEtcd etcd;
  private final UUID instance;
  private Tracker tracker;
  private Optional<Tracker> onDisk;
  private Drain drain = Drain.NONE;
  private boolean woken;

  SimWorker(SimEtcd etcd, List<Worker> identities, Optional<Tracker> onDisk) {
    this.etcd = etcd;
    this.identities = identities;
    this.onDisk = onDisk;
    id = identities.getFirst().id();
    startedAt = etcd.now();
    instance = new UUID(0, startedAt);
    link = new SimLink(etcd);
    custody = new Custody(id, () -> woken = true);
    Optional<Memory.Saved> saved = onDisk.map(this::load);
    tracker = saved.map(Tracker::of).orElseGet(() -> Tracker.empty(CONFIGURED));
    saved.ifPresent(custody::recall);
  }

  SimWorker restarted() {
    return new SimWorker(etcd, identities, onDisk);
  }

  /** Holdings reach the disk by way of etcd and the watch, apart from the current ring. */
  boolean hasSavedItsHoldings() {
    Records saved = onDisk.map(Tracker::trusted).orElse(Records.EMPTY);
    String savedRing = onDisk.map(last -> last.state().view().layout()).orElse("");
    return custody.holdings().stream()
        .allMatch(
            held ->
                held.layout().equals(savedRing)
                    || (holdingsIn(saved).contains(held) && hasRing(saved, held)));
  }

  List<Holding> holdingsIn(Records records) {
    return records.registration(id).map(Registration::holdings).orElse(List.of());
  }

  static boolean hasRing(Records records, Holding held) {
    return records.revision(Content.RINGS + held.layout()) != 0;
  }

  // As in Memory's file, there are no leased keys and no revisions.
  private Memory.Saved load(Tracker last) {
    Map<String, Optional<Records.Item>> lasting = new HashMap<>();
    last.trusted()
        .items()
        .forEach(
            (key, item) -> {
              if (item.lease() == 0) {
                lasting.put(key, Optional.of(new Records.Item(item.content(), 0, 0)));
              }
            });
    return new Memory.Saved(Records.EMPTY.with(lasting), last.state().view(), Optional.of(id));
  }

  ClusterState state() {
    return tracker.state();
  }

  ClusterView view() {
    return state().view();
  }

  Tracker tracker() {
    return tracker;
  }

  boolean hasSeen(Records records) {
    return tracker.seen().equals(Optional.of(records));
  }

  boolean isRegisteredIn(Records records) {
    return records.isHeld(Content.LEASES + id, instance, link.lease());
  }

  void follow(Map<Step, Tracker> shared) {
    boolean inGrace = link.inGrace();
    Records records = link.watch().or(tracker::seen).orElse(null);
    if (records == null || (hasSeen(records) && tracker.graced() == inGrace)) {
      return;
    }
    tracker =
        tracker.seen().isEmpty()
            ? tracker.next(records, inGrace)
            : shared.computeIfAbsent(
                new Step(view().fingerprint(), records, inGrace),
                step -> tracker.next(records, inGrace));
    custody.observe(tracker.trusted(), view(), inGrace);
    woken = true;
    if (records.registration(id).filter(r -> r.instance().equals(instance)).isPresent()) {
      onDisk = Optional.of(tracker);
    }
  }

  /** One turn of the lease loop. True if it has had its say, and etcd took it. */
  boolean turn() {
    if (!link.keepLease() || tracker.seen().isEmpty()) {
      return false;
    }
    Records seen = tracker.seen().get();
    if (!isRegisteredIn(seen)) {
      return !isRegisteredIn(etcd.records()) && register(etcd.records());
    }
    drain = seen.drain(id);
    if (woken) {
      Change change = custody.publication(seen).orElseGet(() -> new Change(seen));
      checkRings(change, seen);
      woken = !change.writes.isEmpty() && !commit(change);
    }
    return !woken;
  }

  // A miss is excused while a ring is missing from etcd, so that must come of a race alone.
  private void checkRings(Change change, Records seen) {
    assertThat(custody.holdings())
        .as("a worker puts back the rings that it sees deleted")
        .allMatch(
            held ->
                hasRing(seen, held) || change.writes.containsKey(Content.RINGS + held.layout()));
    if (change.writes.containsValue(Optional.empty())) {
      assertThat(
              seen.registrations().stream()
                  .filter(other -> !other.worker().id().equals(id))
                  .flatMap(other -> other.holdings().stream())
                  .map(Holding::layout)
                  .distinct())
          .as("a worker deletes no ring that it sees another name")
          .noneMatch(layout -> Optional.empty().equals(change.writes.get(Content.RINGS + layout)));
    }
  }

  private boolean register(Records now) {
    Drain was = now.registration(id).map(Registration::drain).orElse(drain);
    Change change = new Change(now);
    change.put(
        Content.WORKERS + id,
        registration(
            identities.getFirst(), was == Drain.NONE ? was : Drain.UNDER_WAY, custody.holdings()));
    identities.forEach(
        worker -> change.put(Content.LEASES + worker.id(), new Presence(instance, false)));
    if (now.settings().isEmpty()) {
      change.put(
          Content.SETTINGS, RingRules.found(CONFIGURED, identities.getFirst().capacityBytes()));
    }
    return commit(custody.withRings(change, now));
  }

  private boolean commit(Change change) {
    if (change.writes.getOrDefault(Content.WORKERS + id, Optional.empty()).orElse(null)
        instanceof Registration first) {
      for (Worker other : identities.subList(1, identities.size())) {
        List<Holding> holdings =
            first.holdings().stream().map(held -> new Holding(held.layout(), other.id())).toList();
        change.writes.put(
            Content.WORKERS + other.id(),
            Optional.of(registration(other, first.drain(), holdings)));
      }
    }
    return etcd.commit(change, link.lease());
  }

  private Registration registration(Worker worker, Drain newDrain, List<Holding> holdings) {
    return new Registration(
        worker, instance, startedAt, CONFIGURED, SimEtcd.TIMEOUT, newDrain, holdings);
  }

  /** A clean stop. */
  void leave() {
    Records now = etcd.records();
    if (link.isUp() && isRegisteredIn(now) && etcd.renew(link.lease())) {
      etcd.commit(
          now.drain(id) == Drain.DONE
              ? new Change(now).forget(id)
              : new Change(now).put(Content.LEASES + id, new Presence(instance, true)),
          link.lease());
    }
  }
}
