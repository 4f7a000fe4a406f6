package io.ringcache.membership;

import static io.ringcache.membership.SimEtcd.TIMEOUT_TICKS;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.membership.Content.HeldRing;
import io.ringcache.membership.Content.Registration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The promises, judged by what the simulation knows to be true. */
final class SimInvariants {
  // The documented bounds, repeated so that a change of the product's is noticed.
  private static final int MAX_ASKED = 4;
  private static final int MAX_RINGS = 8;

  private final SimCluster cluster;
  private final SimEtcd etcd;
  private final Consumer<String> count;
  private final Map<SimHost, Integer> lastHadKey = new HashMap<>();

  /** The processes that were registered, and up to date, when the latest outage began. */
  private final Set<SimWorker> inTouchAtOutage = new HashSet<>();

  /** The records when etcd could last be reached. An outage is no excuse for a miss. */
  private Records reachable = Records.EMPTY;

  SimInvariants(SimCluster cluster, Consumer<String> count) {
    this.cluster = cluster;
    this.count = count;
    etcd = cluster.etcd;
  }

  private boolean isJustAfterOutage() {
    return etcd.now() < cluster.outageEnd + TIMEOUT_TICKS;
  }

  void checkPurge(UUID id, Records before) {
    count.accept("purges");
    assertThat(isJustAfterOutage()).as("a purge within a timeout of an outage").isFalse();
    assertThat(etcd.now() - lastHadKey.getOrDefault(cluster.network.get(id), 0))
        .as("ticks since a purged worker had its key")
        .isGreaterThan(TIMEOUT_TICKS);
    assertThat(
            before.settings().orElseThrow().inForce().dynamic() || before.drain(id) == Drain.DONE)
        .as("only a drained worker is purged from a static ring")
        .isTrue();
  }

  /** A process that has been through an outage drops only those that an operator took out. */
  void checkDrops(SimWorker process, ClusterView old) {
    if (!isJustAfterOutage()
        || process.startedAt >= cluster.outageEnd
        || old.layout().equals(process.view().layout())) {
      return;
    }
    Set<UUID> dropped = old.workers().stream().map(Worker::id).collect(Collectors.toSet());
    process.view().workers().forEach(member -> dropped.remove(member.id()));
    Records seen = process.tracker().seen().orElseThrow();
    dropped.removeIf(id -> seen.registration(id).isEmpty() || seen.drain(id) != Drain.NONE);
    assertThat(dropped).as("dropped within a timeout of an outage").isEmpty();
  }

  void checkRecords() {
    Records now = etcd.records();
    if (cluster.isEtcdUp()) {
      reachable = now;
    } else {
      inTouchAtOutage.clear();
      cluster.running().stream()
          .map(host -> host.worker)
          .filter(process -> process.hasSeen(reachable) && process.isRegisteredIn(reachable))
          .forEach(inTouchAtOutage::add);
    }
    for (SimHost host : cluster.hosts) {
      if (now.presence(host.worker.id).isPresent()) {
        lastHadKey.put(host, etcd.now());
      }
      if (now.drain(host.worker.id) == Drain.DONE && host.worker.isRegisteredIn(now)) {
        assertThat(host.kept).as("pages left on the drained %s", host.name).isEmpty();
      }
    }
  }

  /** Each page that a live worker answers for is found by its owner, without the UFS. */
  void checkPages() {
    List<SimHost> running = cluster.running();
    for (SimHost holder : running) {
      for (long page : holder.kept) {
        for (SimHost owner : running) {
          if (owner.owns(page) && !owner.has(page)) {
            assertThat(owner.asked(page)).hasSizeLessThanOrEqualTo(MAX_ASKED);
            count.accept(
                owner.source(page).isPresent()
                    ? "misses found"
                    : "misses excused: " + excuse(page, owner, holder));
          }
        }
      }
    }
  }

  /** Why an owner could not have known whom to ask. Without a reason, the schedule fails. */
  private String excuse(long page, SimHost owner, SimHost holder) {
    boolean spared =
        isJustAfterOutage()
            && inTouchAtOutage.contains(owner.worker)
            && inTouchAtOutage.contains(holder.worker);
    if (owner.worker.tracker().seen().isEmpty()) {
      return "the owner has not heard from etcd since its start";
    } else if (!owner.worker.hasSeen(reachable)) {
      return "the owner's view is behind";
    } else if (!holder.worker.isRegisteredIn(reachable) && !spared) {
      return "the holder has no key";
    } else if (holder.unannounced.contains(page)) {
      return "the holder has yet to name the ring";
    } else if (holder.orphaned.contains(page)) {
      return "the holder restarted before it saved its holdings";
    } else if (!holder.worker.holdingsIn(reachable).stream()
        .allMatch(held -> SimWorker.hasRing(reachable, held))) {
      return "the ring was deleted under the holder";
    } else if (owner.asked(page).size() == MAX_ASKED
        || holder.worker.custody.holdings().size() == MAX_RINGS
        || namedRings(reachable).size() > MAX_RINGS) {
      return "a bound is reached";
    }
    throw new AssertionError(
        "%s goes to the UFS for page %d, which %s holds".formatted(owner.name, page, holder.name));
  }

  private static Set<String> namedRings(Records records) {
    return records.registrations().stream()
        .flatMap(record -> record.holdings().stream())
        .map(Holding::layout)
        .collect(Collectors.toSet());
  }

  /** What shows that the cluster has not come to rest, if anything does. */
  Optional<String> unrest() {
    Records now = etcd.records();
    for (SimHost host : cluster.hosts) {
      SimWorker process = host.worker;
      Optional<Registration> record = now.registration(process.id);
      if (!host.running) {
        if (record.isPresent()) {
          return Optional.of(host.name + " is dead and registered");
        }
      } else if (!process.isRegisteredIn(now)
          || !process.hasSeen(now)
          || process.tracker().graced()) {
        return Optional.of(host.name + " is out of touch");
      } else if (process.custody.isPending() || now.drain(process.id) == Drain.UNDER_WAY) {
        return Optional.of(host.name + " is handing over");
      }
    }
    Set<String> current = Set.of(cluster.hosts.getFirst().worker.view().layout());
    return namedRings(now).equals(current)
            && now.under(Content.RINGS, HeldRing.class).keySet().equals(current)
        ? Optional.empty()
        : Optional.of("etcd has other rings than the current one");
  }

  void checkSettled() {
    assertThat(unrest()).isEmpty();
    Records now = etcd.records();
    List<Worker> members =
        cluster.running().stream()
            .filter(host -> now.drain(host.worker.id) == Drain.NONE)
            .flatMap(host -> host.worker.identities.stream())
            .map(worker -> worker.withStatus(WorkerStatus.ONLINE))
            .toList();
    ClusterView expected = ClusterView.of(now.settings().orElseThrow().inForce(), members);
    for (SimHost host : cluster.running()) {
      assertThat(host.worker.view().fingerprint())
          .as("the ring of %s", host.name)
          .isEqualTo(expected.fingerprint());
      assertThat(host.kept).as("the pages of %s", host.name).allMatch(host::owns);
      assertThat(host.kept.stream().flatMap(page -> host.asked(page).stream()))
          .as("whom %s still asks", host.name)
          .allMatch(asked -> host.equals(cluster.network.get(asked.id())));
    }
    assertThat(Survey.of(cluster.hosts.getFirst().worker.state(), now).lostFromRing())
        .as("workers reported as lost")
        .noneMatch(lost -> cluster.running().contains(cluster.network.get(lost.id())));
  }
}
