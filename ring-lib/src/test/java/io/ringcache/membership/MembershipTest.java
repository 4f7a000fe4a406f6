package io.ringcache.membership;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringcache.config.Settings;
import io.ringcache.etcd.Transaction;
import io.ringcache.fixture.EtcdProcess;
import io.ringcache.membership.ClusterStore.Removal;
import io.ringcache.membership.Content.Presence;
import io.ringcache.trust.ClusterSecret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Memberships in one process, against a real etcd. A worker's web port stands for its address. */
class MembershipTest {
  private static final String SECRET = "the cluster's first secret";
  private static final byte[] MOUNT = "a mount".getBytes(UTF_8);
  private static final UUID A = new UUID(0, 1);
  private static final UUID B = new UUID(0, 2);

  private record Listener(UUID id, Membership membership) {}

  @TempDir Path folder;
  private EtcdProcess etcd;
  private final Map<String, String> properties = new HashMap<>();
  private final Map<Integer, Listener> listening = new ConcurrentHashMap<>();
  private final List<String> fatal = new CopyOnWriteArrayList<>();
  private final List<AutoCloseable> open = new ArrayList<>();

  @BeforeEach
  void startEtcd() {
    etcd = new EtcdProcess(folder).start();
    properties.putAll(etcd.properties());
    set("cluster.secret", SECRET);
    set("worker.failure.detection.timeout", "2s");
  }

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable each : open) {
      each.close();
    }
    etcd.close();
  }

  @Test
  void aStoppedWorkerIsOfflineAtOnceAndLeavesTheRingLater() {
    Membership a = joined(A, 1);
    Membership b = joined(B, 2);
    until(() -> a.view().fingerprint() == b.view().fingerprint());
    b.leave();
    until(() -> !a.view().find(B).isOnline());
    until(() -> a.view().find(B) == null);
    assertThat(a.state().workers()).hasSize(2);
  }

  @Test
  void aNewWorkerShowsNoRingUntilItsListenersHaveHadTheMounts() {
    joined(A, 1);
    Membership b = prepare(B, 2);
    List<ClusterView> shown = new CopyOnWriteArrayList<>();
    b.listen(
        state -> {
          if (!state.view().workers().isEmpty()) {
            shown.add(b.view());
          }
        });
    b.start();
    until(() -> b.view().workers().size() == 2);
    assertThat(shown.getFirst().workers()).isEmpty();
  }

  @Test
  void aCloneIsRefusedButADeadWorkerIsTakenOver() {
    set("worker.failure.detection.timeout", "10min");
    Membership first = joined(A, 1);
    Membership clone = start(A, 2);
    until(() -> !fatal.isEmpty());
    assertThat(fatal.removeFirst()).contains("already running at 127.0.0.1:1");
    assertThat(clone.leaseState()).isEqualTo(LeaseState.JOINING);

    listening.remove(1);
    assertThat(joined(A, 3).view().find(A).webPort()).isEqualTo(3);
    until(() -> first.leaseState() == LeaseState.REPLACED && !fatal.isEmpty());
    first.leave();
    assertThat(store().workers()).singleElement().matches(Worker::isOnline);
  }

  @Test
  void aLeaseLoopThatHasStoppedTurningIsNeitherLiveNorReady() {
    Membership a = joined(A, 1);
    assertThat(a.leaseState(System.nanoTime() + Duration.ofMinutes(4).toNanos()))
        .matches(state -> !state.isLive() && !state.isReady());

    a.thread(
            "doomed",
            () -> {
              throw new IllegalStateException("a fault in a loop");
            })
        .start();
    until(() -> a.leaseState() == LeaseState.STUCK);
  }

  @Test
  void anEarlierInstancesKeyFromASnapshotDoesNotStopAWorker() {
    Membership a = joined(A, 1);
    ClusterStore store = store();
    Records now = store.records();
    var mine = now.registration(A).orElseThrow();
    UUID earlier = UUID.randomUUID();
    var old =
        new Content.Registration(mine.worker(), earlier, 1, mine.configured(), mine.timeout());
    store.commit(
        new Change(now)
            .put(Content.WORKERS + A, old)
            .put(Content.LEASES + A, new Presence(earlier, false)),
        store.etcd.grant(Duration.ofMinutes(1)));
    until(() -> store.records().presence(A).orElseThrow().instance().equals(a.instance()));
    assertThat(fatal).isEmpty();
  }

  @Test
  void theRingSurvivesAFreezeAWipeAndADeletion() throws Exception {
    store().addMount("data", MOUNT);
    Membership a = joined(A, 1);
    Membership b = joined(B, 2);
    until(() -> a.view().workers().size() == 2);
    List<ClusterState> seen = new CopyOnWriteArrayList<>();
    a.listen(seen::add);
    b.listen(seen::add);
    ClusterStore store = store();
    Callable<Boolean> whole =
        () ->
            store.workers().stream().filter(Worker::isOnline).count() == 2
                && store.mounts().containsKey("data")
                && a.isSettled()
                && b.isSettled();

    etcd.signal("STOP");
    until(() -> a.leaseState() == LeaseState.DEGRADED);
    Thread.sleep(3000);
    etcd.signal("CONT");
    until(whole);

    etcd.wipe();
    etcd.start();
    until(whole);

    Transaction deletion = store.etcd.transaction();
    store.records().items().keySet().forEach(deletion::delete);
    store.etcd.commit(deletion);
    until(whole);

    assertThat(seen).extracting(s -> s.view().fingerprint()).containsOnly(a.view().fingerprint());
    assertThat(seen).allMatch(state -> state.mounts().containsKey("data"));
  }

  @Test
  void onlyAWorkerThatHasJoinedBeforeServesWithoutEtcd() throws IOException {
    store().addMount("data", MOUNT);
    joined(A, 1).close();
    etcd.close();
    Membership again = start(A, 1);
    Membership fresh = start(B, 2);
    until(() -> again.leaseState() == LeaseState.DEGRADED);
    assertThat(again.state().mounts().get("data")).isEqualTo(MOUNT);
    assertThat(again.view().find(A).isOnline()).isTrue();
    assertThat(fresh.leaseState()).isEqualTo(LeaseState.JOINING);

    again.close();
    Path saved = folder.resolve("worker1/cluster-state");
    Files.writeString(saved, Files.readString(saved).replace("127.0.0.1", "127.0.0.2"));
    assertThat(start(A, 1).view().workers()).isEmpty();
    Files.writeString(saved, "{\"version\":2}");
    assertThatThrownBy(() -> start(A, 1)).hasMessageContaining("format version 2");
  }

  @Test
  void mountsAndRemovals() {
    ClusterStore store = store();
    Membership a = joined(A, 1);
    assertThat(store.addMount("data", MOUNT)).isTrue();
    assertThat(store.addMount("data", new byte[1])).isFalse();
    until(() -> a.state().mounts().containsKey("data"));
    assertThat(store.removeMount("data")).isTrue();
    assertThat(store.removeMount("data")).isFalse();
    until(() -> a.state().mounts().isEmpty());

    assertThat(store.removeWorker(A, this::call)).isEqualTo(Removal.STILL_RUNNING);
    a.close();
    assertThat(store.removeWorker(A, (worker, asker) -> new WorkerCaller.Silent()))
        .isEqualTo(Removal.STILL_RUNNING);
    listening.clear();
    assertThat(store.removeWorker(A, this::call)).isEqualTo(Removal.REMOVED);
    assertThat(store.removeWorker(A, this::call)).isEqualTo(Removal.NOT_REGISTERED);
  }

  @Test
  void anotherSecretIsRefusedUntilARotation() {
    store().addMount("data", MOUNT);
    joined(A, 1).leave();
    set("cluster.secret", "the cluster's second secret");
    assertThatThrownBy(store()::mounts).hasMessageContaining("cluster secret");
    start(B, 2);
    until(() -> fatal.toString().contains("cluster secret"));

    set("cluster.secret.previous", SECRET);
    joined(B, 2);
    set("cluster.secret.previous", "");
    assertThat(store().mounts()).containsKey("data");
    assertThat(store().workers()).hasSize(2);
  }

  @Test
  void aLeaderThatLostItsKeyChangesNothing() {
    ClusterStore store = store();
    Coordination first = coordinator();
    until(first::isLeader);
    Coordination second = coordinator();
    until(() -> second.membership().leaseState() == LeaseState.HELD);
    assertThat(second.isLeader()).isFalse();

    Records before = store.records();
    Change change = new Change(before).put("mounts/x", Content.Mount.of(MOUNT));
    first.close();
    until(second::isLeader);
    assertThat(
            new LeaderClaim(
                    store, first.membership().instance(), new Rotation(store, mount -> mount))
                .commitAsLeader(change, before))
        .isFalse();
    assertThat(((LeaderClaim) second.membership().claim()).commitAsLeader(change, store.records()))
        .isTrue();
  }

  @Test
  void withNobodyOnlineOnlyAWorkerThatIsSurelyGoneIsPurged() throws InterruptedException {
    Coordination coordinator = coordinator();
    joined(A, 1).close();
    joined(B, 2).close();
    listening.remove(2);
    ClusterStore store = store();
    until(() -> store.workers().size() == 1);
    Thread.sleep(1000);
    assertThat(store.workers()).extracting(Worker::id).containsExactly(A);
    assertThat(coordinator.lostWorkers()).isEqualTo(2);
  }

  @Test
  void aClusterWithManyRecordsTakesABurstInFewSteps() {
    ClusterStore store = store();
    for (int batch = 0; batch < 20; batch++) {
      Change change = new Change(Records.EMPTY);
      for (int i = 0; i < 100; i++) {
        change.put(Content.MOUNTS + batch + "-" + i, Content.Mount.of(MOUNT));
      }
      store.commit(change, 0);
    }
    Membership a = joined(A, 1);
    List<ClusterState> seen = new CopyOnWriteArrayList<>();
    a.listen(seen::add);

    long began = System.nanoTime();
    for (int i = 0; i < 100; i++) {
      store.commit(new Change(Records.EMPTY).put(Content.MOUNTS + i, Content.Mount.of(MOUNT)), 0);
    }
    until(() -> a.state().mounts().size() == 2100);
    int pauses = (int) (Duration.ofNanos(System.nanoTime() - began).toMillis() / 500);
    // One call comes on listening, and one before the first pause.
    assertThat(seen.size()).isLessThanOrEqualTo(2 + pauses);
  }

  @Test
  void aRingThatTwoWorkersPublishIsWrittenOnce() {
    ClusterStore store = store();
    String ring = Content.RINGS + "1";
    for (String name : List.of("first", "second")) {
      Change change =
          new Change(Records.EMPTY)
              .put(Content.MOUNTS + name, Content.Mount.of(MOUNT))
              .put(ring, new Content.HeldRing("a ring"));
      change.expectedRevisions.remove(ring);
      assertThat(store.commit(change, 0)).isTrue();
    }
    Records records = store.records();
    assertThat(store.mounts()).containsOnlyKeys("first", "second");
    assertThat(records.revision(ring)).isEqualTo(records.revision(Content.MOUNTS + "first"));
  }

  private WorkerCaller.Answer call(Worker worker, UUID asker) {
    Listener found = listening.get(worker.webPort());
    return found == null
        ? new WorkerCaller.Gone()
        : new WorkerCaller.Alive(
            found.id(), found.membership().instance(), 0, found.membership().wentOnWithout(asker));
  }

  private Membership joined(UUID id, int port) {
    Membership membership = start(id, port);
    until(() -> membership.leaseState() == LeaseState.HELD);
    return membership;
  }

  private Membership start(UUID id, int port) {
    Membership membership = prepare(id, port);
    membership.start();
    return membership;
  }

  private Membership prepare(UUID id, int port) {
    Worker self = new Worker(id, "127.0.0.1", port, port, 1 << 30, WorkerStatus.ONLINE);
    Membership membership =
        own(Membership.ofWorker(host(), self, folder.resolve("worker" + port), mount -> mount));
    listening.put(port, new Listener(id, membership));
    return membership;
  }

  private Coordination coordinator() {
    Coordination coordination = own(new Coordination(host(), mount -> mount));
    coordination.start();
    return coordination;
  }

  private Membership.Host host() {
    Settings settings = Settings.of(properties);
    return new Membership.Host(settings, ClusterSecret.load(settings), this::call, fatal::add);
  }

  private ClusterStore store() {
    return own(ClusterStore.open(Settings.of(properties)));
  }

  private void set(String key, String value) {
    properties.put("ringcache." + key, value);
  }

  private <T extends AutoCloseable> T own(T resource) {
    open.add(resource);
    return resource;
  }

  private static void until(Callable<Boolean> condition) {
    Awaitility.await()
        .atMost(Duration.ofSeconds(30))
        .pollInterval(Duration.ofMillis(20))
        .until(condition);
  }
}
