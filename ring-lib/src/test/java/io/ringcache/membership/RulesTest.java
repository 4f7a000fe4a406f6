package io.ringcache.membership;

import static io.ringcache.membership.WorkerStatus.OFFLINE;
import static io.ringcache.membership.WorkerStatus.ONLINE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringcache.etcd.Entry;
import io.ringcache.membership.Content.Edition;
import io.ringcache.membership.Content.Mount;
import io.ringcache.membership.Content.Presence;
import io.ringcache.membership.Content.Registration;
import io.ringcache.membership.Content.Shared;
import io.ringcache.membership.Content.Unreadable;
import io.ringcache.ring.Provider;
import io.ringcache.ring.Ring;
import io.ringcache.ring.RingSettings;
import io.ringcache.trust.ClusterSecret;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The decisions of the membership, with no etcd and no clock. */
class RulesTest {
  private static final RingSettings DYNAMIC = RingSettings.DEFAULTS;
  private static final RingSettings STATIC = settings(false, Provider.DEFAULT);
  private static final RingSettings CAPACITY = settings(true, Provider.CAPACITY);
  private static final Duration TIMEOUT = Duration.ofNanos(100);
  private static final Worker RUNNING = worker(1);
  private static final Worker STOPPED = worker(2).withStatus(OFFLINE);
  private static final Worker DEAD = worker(3);

  @Test
  void theModeDecidesWhoIsInTheRing() {
    assertThat(RingRules.members(cluster(DYNAMIC), DYNAMIC, List.of()))
        .containsExactlyInAnyOrder(RUNNING, STOPPED);
    assertThat(RingRules.members(cluster(STATIC), STATIC, List.of()))
        .containsExactlyInAnyOrder(RUNNING, STOPPED, DEAD.withStatus(OFFLINE));
  }

  @Test
  void graceSparesTheMissingButNotTheRemoved() {
    List<Worker> last = List.of(STOPPED.withStatus(ONLINE), DEAD, worker(4).withStatus(OFFLINE));
    assertThat(RingRules.members(cluster(DYNAMIC), DYNAMIC, last))
        .containsExactlyInAnyOrder(RUNNING, STOPPED, DEAD);
  }

  @Test
  void graceLastsOneTimeoutAfterTheLeaseIsBack() {
    Grace grace = new Grace(TIMEOUT);
    grace.held(0, 0);
    assertThat(grace.isActive(99)).isFalse();
    assertThat(grace.isActive(100)).as("its own lease has lapsed").isTrue();
    grace.held(500, 500);
    grace.held(590, 590);
    assertThat(grace.isActive(599)).isTrue();
    assertThat(grace.isActive(600)).isFalse();
    grace.trouble();
    assertThat(grace.isActive(601)).isTrue();
  }

  @Test
  void aWorkerIsOverdueAfterAWholeUndisturbedTimeout() {
    Absences absences = new Absences();
    Records records = cluster(DYNAMIC);
    absences.observe(withKey(records, DEAD, false), true, 0);
    assertThat(absences.observe(records, true, 10).newlyLost()).isOne();
    assertThat(absences.observe(records, true, 109).overdue()).isEmpty();
    assertThat(absences.observe(records, false, 200).overdue()).isEmpty();
    assertThat(absences.observe(records, true, 300).newlyLost()).isZero();
    assertThat(absences.observe(records, true, 400).overdue())
        .containsExactly(DEAD.withStatus(OFFLINE));
    assertThat(absences.observe(cluster(STATIC), true, 900).overdue()).isEmpty();
  }

  @Test
  void aLostWorkerIsNotedUntilItReturnsOrIsLongGone() {
    Instant now = Instant.parse("2030-01-01T00:00:00Z");
    Records noted = apply(cluster(DYNAMIC), Losses.nextStep(cluster(DYNAMIC), now).orElseThrow());
    assertThat(noted.under(Content.LOST, Content.Lost.class).values())
        .containsExactly(new Content.Lost(DEAD.withStatus(OFFLINE), now.minus(TIMEOUT)));
    Instant later = now.plus(Losses.KEPT_FOR).plusSeconds(1);
    assertThat(Losses.nextStep(noted, later)).as("it is still registered").isEmpty();

    Records purged = apply(noted, new Change(noted).delete(Content.WORKERS + DEAD.id()));
    assertThat(Losses.nextStep(purged, now)).isEmpty();
    assertThat(apply(purged, Losses.nextStep(purged, later).orElseThrow()).knows(DEAD.id()))
        .isFalse();
    Records back = withKey(noted, DEAD, false);
    assertThat(Losses.nextStep(back, now).orElseThrow().writes)
        .containsOnly(Map.entry(Content.LOST + DEAD.id(), Optional.empty()));
  }

  @Test
  void eachChangeIsOneLineOfTheLogButAMassEventIsSummedUp() {
    ClusterState before = state(List.of(RUNNING, DEAD));

    assertThat(ChangeLines.between(before, before)).isEmpty();
    assertThat(ChangeLines.between(before, state(List.of(RUNNING.withStatus(OFFLINE)))))
        .containsExactly(
            "Worker %s at %s is OFFLINE".formatted(RUNNING.id(), RUNNING.dataAddress()),
            "Worker %s at %s is no longer registered".formatted(DEAD.id(), DEAD.dataAddress()),
            "Workers in the ring: 1, of which 0 online");
    assertThat(
            ChangeLines.between(
                before, state(IntStream.range(10, 110).mapToObj(RulesTest::worker).toList())))
        .hasSize(2);
  }

  private static ClusterState state(List<Worker> workers) {
    return new ClusterState(ClusterView.of(DYNAMIC, workers), workers, Map.of(), Frees.NONE);
  }

  @Test
  void theNewestListOfFreesIsRestoredInAnyOrder() {
    Frees one = Frees.NONE.plus("a", 1);
    Records older = put(edition(cluster(DYNAMIC), 3), Content.FREES, new Content.Freed(one));
    Records newer =
        put(edition(cluster(DYNAMIC), 4), Content.FREES, new Content.Freed(one.plus("b", 2)));

    assertThat(restore(restore(Records.EMPTY, older), newer).frees()).isEqualTo(newer.frees());
    assertThat(restore(restore(Records.EMPTY, newer), older).frees()).isEqualTo(newer.frees());
  }

  @Test
  void theFirstWorkerBackGivesTheOthersANewTimeout() {
    Absences absences = new Absences();
    absences.observe(withKey(cluster(DYNAMIC), RUNNING, true), true, 0);
    assertThat(absences.observe(cluster(DYNAMIC), true, 1000).overdue()).isEmpty();
  }

  @Test
  void settingsChangeWhenAllWorkersComeToAgree() {
    Records some = register(register(cluster(DYNAMIC), RUNNING, STATIC), STOPPED, STATIC);
    assertThat(RingRules.adoptAgreement(some)).isEmpty();
    Records all = register(some, DEAD, STATIC);
    Records changed = apply(all, RingRules.adoptAgreement(all).orElseThrow());
    assertThat(changed.settings().orElseThrow().inForce().dynamic()).isFalse();
    assertThat(RingRules.adoptAgreement(changed)).isEmpty();

    Records setByOperator = put(changed, Content.SETTINGS, new Shared(CAPACITY, STATIC));
    assertThat(RingRules.adoptAgreement(setByOperator)).isEmpty();
  }

  @Test
  void capacitySharesAreFairWhicheverWorkerComesFirst() {
    Random random = new Random(1);
    for (int trial = 0; trial < 90; trial++) {
      RingSettings founded = RingRules.found(CAPACITY, 1L << (30 + trial % 3)).inForce();
      Ring ring =
          Ring.of(
              founded,
              LongStream.of(1, 2, 4)
                  .mapToObj(gib -> new Ring.Member(new UUID(random.nextLong(), 0), gib << 30))
                  .toList());
      for (int i = 0; i < 3; i++) {
        assertThat(ring.share(i) / ring.fairShare(i)).isBetween(0.97, 1.03);
      }
    }
  }

  @Test
  void theNewestCopyIsRestoredInAnyOrderAndInSmallSteps() {
    Records older = withMount(edition(cluster(DYNAMIC), 3), "removed");
    Records newer = edition(cluster(STATIC), 5);
    for (int i = 0; i < 200; i++) {
      newer = withMount(newer, "m" + i);
    }
    for (Records etcd :
        List.of(
            restore(restore(Records.EMPTY, older), newer),
            restore(restore(Records.EMPTY, newer), older))) {
      assertThat(etcd.settings()).isEqualTo(newer.settings());
      assertThat(ClusterState.mountsOf(etcd)).hasSize(200).doesNotContainKey("removed");
      assertThat(etcd.workers()).hasSize(3).noneMatch(Worker::isOnline);
    }
  }

  @Test
  void restoringKeepsWhatAnOperatorDid() {
    Records remembered = withMount(edition(cluster(DYNAMIC), 5), "old");
    Records addedAfterWipe = withMount(edition(Records.EMPTY, 1), "new");
    assertThat(ClusterState.mountsOf(restore(addedAfterWipe, remembered)))
        .containsOnlyKeys("old", "new");
    assertThat(Restoration.isBehind(edition(cluster(DYNAMIC), 2), remembered)).isFalse();
  }

  @Test
  void onlyStoppingAndFaultsAreFinal() {
    for (LeaseState from : LeaseState.values()) {
      for (LeaseState to : LeaseState.values()) {
        boolean allowed =
            switch (from) {
              case STOPPING, REPLACED -> false;
              case STUCK -> to == LeaseState.STOPPING;
              default -> to != LeaseState.JOINING;
            };
        assertThat(from.moveTo(to)).isEqualTo(allowed ? to : from);
      }
    }
    assertThat(List.of(LeaseState.values()).stream().filter(LeaseState::isReady))
        .containsExactly(LeaseState.HELD, LeaseState.DEGRADED);
    assertThat(List.of(LeaseState.values()).stream().filter(state -> !state.isLive()))
        .containsExactly(LeaseState.STUCK, LeaseState.REPLACED);
  }

  @Test
  void aRecordCountsOnlyWhereAndAsItWasSigned() {
    ClusterSecret secret = ClusterSecret.of("a secret of some length");
    Signer signer = new Signer(secret, "/ringcache/a/");
    byte[] signed = signer.encode("mounts/x", Mount.of(new byte[] {1}));
    assertThat(signer.decode(new Entry("mounts/x", signed, 1, 0))).isEqualTo(new Mount("AQ=="));
    assertThat(
            List.of(
                signer.decode(new Entry("mounts/y", signed, 1, 0)),
                signer.decode(new Entry("mounts/x", new byte[0], 1, 0)),
                signer.decode(new Entry("mounts/x", replace(signed, "AQ", "Ag"), 1, 0)),
                new Signer(secret, "/ringcache/b/").decode(new Entry("mounts/x", signed, 1, 0))))
        .allMatch(content -> content instanceof Unreadable u && !u.fromAnotherRelease());

    Content future = signer.decode(new Entry("settings", replace(signed, ":1,", ":2,"), 1, 0));
    assertThatThrownBy(put(Records.EMPTY, Content.SETTINGS, future)::requireOurs)
        .hasMessageContaining("format version 2");
  }

  @Test
  void anAnnouncementGivesTheSameRing() {
    ClusterView view = ClusterView.of(CAPACITY, List.of(STOPPED, RUNNING));
    ClusterView copy = ClusterView.fromAnnouncement(view.toAnnouncement());
    assertThat(copy.workers()).containsExactly(RUNNING, STOPPED);
    assertThat(copy.fingerprint()).isEqualTo(view.fingerprint());
    assertThat(copy.offlineShare()).isBetween(0.48, 0.52);
    assertThat(RUNNING.dataAddress()).isEqualTo("[::1]:1");

    ClusterView next = view.next(CAPACITY, List.of(RUNNING, STOPPED.withStatus(ONLINE)));
    assertThat(next.fingerprint()).isNotEqualTo(view.fingerprint());
    assertThat(next.ring()).isSameAs(view.ring());
    assertThatThrownBy(() -> ClusterView.fromAnnouncement("<html>".getBytes(UTF_8)))
        .hasMessageContaining("not JSON");
  }

  private static byte[] replace(byte[] bytes, String from, String to) {
    return new String(bytes, UTF_8).replace(from, to).getBytes(UTF_8);
  }

  private static Records restore(Records etcd, Records remembered) {
    Records now = etcd;
    while (Restoration.isBehind(now, remembered)) {
      Change step = Restoration.nextStep(now, remembered);
      assertThat(step.writes).hasSizeLessThan(128);
      now = apply(now, step);
    }
    return now;
  }

  private static Records apply(Records records, Change change) {
    Records now = records;
    for (var write : change.writes.entrySet()) {
      now = now.with(Map.of(write.getKey(), write.getValue().map(c -> new Records.Item(c, 1, 0))));
    }
    return now;
  }

  private static Records cluster(RingSettings settings) {
    Records records = put(Records.EMPTY, Content.SETTINGS, new Shared(settings, settings));
    for (Worker worker : List.of(RUNNING, STOPPED, DEAD)) {
      records = register(records, worker, settings);
    }
    return withKey(withKey(records, RUNNING, false), STOPPED, true);
  }

  private static Records register(Records records, Worker worker, RingSettings configured) {
    return put(
        records,
        Content.WORKERS + worker.id(),
        new Registration(worker.withStatus(OFFLINE), worker.id(), 1, configured, TIMEOUT));
  }

  private static Records withKey(Records records, Worker worker, boolean stopped) {
    return put(records, Content.LEASES + worker.id(), new Presence(worker.id(), stopped));
  }

  private static Records withMount(Records records, String name) {
    return put(records, Content.MOUNTS + name, Mount.of(name.getBytes(UTF_8)));
  }

  private static Records edition(Records records, long number) {
    return put(records, Content.EDITION, new Edition(number, false));
  }

  private static Records put(Records records, String key, Content content) {
    return records.with(Map.of(key, Optional.of(new Records.Item(content, 1, 0))));
  }

  private static Worker worker(int number) {
    return new Worker(new UUID(0, number), "::1", number, 100 + number, 10L << 30, ONLINE);
  }

  private static RingSettings settings(boolean dynamic, Provider provider) {
    return new RingSettings(dynamic, 2000, provider, 10L << 30, 64 << 20, 1 << 20);
  }
}
