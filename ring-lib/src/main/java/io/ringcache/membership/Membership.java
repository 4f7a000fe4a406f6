package io.ringcache.membership;

import com.google.common.util.concurrent.Uninterruptibles;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.etcd.Etcd;
import io.ringcache.ring.RingSettings;
import io.ringcache.trust.ClusterSecret;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One service's place in its cluster: a lease, and a view that follows etcd.
 *
 * <p>Two threads run from {@link #start}: one keeps the lease, the other watches etcd, builds rings
 * and calls the listeners. Readers take a volatile reference, so etcd is never on the read path.
 */
public final class Membership implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Membership.class);
  private static final Duration THREAD_END_WAIT = Duration.ofSeconds(5);

  /**
   * What a membership needs from its process.
   *
   * @param onFatal receives the line to show when the process must stop: it is a clone, it was
   *     replaced, or etcd refuses it. It must not block.
   */
  public record Host(
      Settings settings, ClusterSecret secret, WorkerCaller caller, Consumer<String> onFatal) {}

  private final ClusterStore store;
  private final UUID instance = UUID.randomUUID();
  private final Grace grace;
  private final Optional<Memory> memory;
  private final Optional<Custody> custody;
  private final Claim claim;
  private final LeaseLoop leaseLoop;
  private final Thread leaseThread;
  private final Thread watchThread;
  private final List<Consumer<ClusterState>> listeners = new ArrayList<>();
  private volatile Tracker tracker;

  /** Lags until the listeners have run, so that a worker has its mounts before it is ready. */
  private volatile Tracker applied;

  private volatile boolean started;
  private List<String> reportedDifferences = List.of();

  /**
   * A worker's membership. Its view is the one saved in the folder, until etcd answers.
   *
   * @param sealAgain gives a mount's record with its credentials under the current secret
   */
  public static Membership ofWorker(
      Host host, Worker self, Path stateFolder, UnaryOperator<byte[]> sealAgain) {
    return new Membership(host, self, stateFolder, sealAgain);
  }

  static Membership ofCoordinator(Host host, UnaryOperator<byte[]> sealAgain) {
    return new Membership(host, null, null, sealAgain);
  }

  private Membership(
      Host host,
      @Nullable Worker self,
      @Nullable Path stateFolder,
      UnaryOperator<byte[]> sealAgain) {
    Settings settings = host.settings();
    Duration timeout = settings.get(Keys.FAILURE_TIMEOUT);
    store = new ClusterStore(settings, host.secret(), Etcd.Patience.ofService(settings));
    grace = new Grace(timeout);
    Signer signer = store.signer;
    memory = Optional.ofNullable(stateFolder).map(folder -> new Memory(folder, signer));
    Optional<Memory.Saved> saved = memory.flatMap(Memory::load);
    tracker = saved.map(Tracker::of).orElse(Tracker.empty(store.configured));
    custody = Optional.ofNullable(self).map(worker -> new Custody(worker.id(), this::wakeLease));
    saved.ifPresent(last -> custody().recall(last));
    applied = tracker;
    claim =
        self == null
            ? new LeaderClaim(store, instance, new Rotation(store, sealAgain))
            : new WorkerClaim(
                store,
                host.caller(),
                new Rotation(store, sealAgain),
                self,
                instance,
                timeout,
                custody(),
                saved.flatMap(Memory.Saved::worker).filter(id -> !id.equals(self.id())));
    leaseLoop =
        new LeaseLoop(store, claim, grace, timeout, () -> applied, host.caller(), host.onFatal());
    leaseThread = thread("lease", leaseLoop);
    Follower follower =
        new Follower(store, settings.get(Keys.REFRESH_INTERVAL), grace, this::onRecords);
    watchThread = thread("ring-watch", follower);
  }

  /** A thread whose death fails the liveness probe. */
  Thread thread(String name, Runnable loop) {
    return Thread.ofPlatform()
        .daemon()
        .name(name)
        .uncaughtExceptionHandler(
            (thread, error) -> {
              LOG.error("The {} thread has died", name, error);
              leaseLoop.moveTo(LeaseState.STUCK);
            })
        .unstarted(loop);
  }

  /** Joins the cluster, in the background. */
  public void start() {
    watchThread.start();
    leaseThread.start();
    started = true;
  }

  /**
   * The current ring, without a lock. The first one shows only after the listeners have run: a
   * worker with a ring and no mounts would tell clients that their bucket does not exist.
   */
  public ClusterView view() {
    Tracker told = applied;
    return (told.knowsCluster() ? tracker : told).state().view();
  }

  public ClusterState state() {
    return tracker.state();
  }

  /** Only a worker has one. */
  public Custody custody() {
    return custody.orElseThrow();
  }

  private void wakeLease() {
    leaseLoop.wake();
  }

  public LeaseState leaseState() {
    return leaseState(System.nanoTime());
  }

  LeaseState leaseState(long nowNanos) {
    return started ? leaseLoop.state(nowNanos) : LeaseState.JOINING;
  }

  /** How often this process has lost touch with etcd, or found its lease ended. */
  public long leaseInterruptions() {
    return leaseLoop.interruptions();
  }

  /** Differs from one start of a process to the next. */
  public UUID instance() {
    return instance;
  }

  /** Whether this process is in good standing, and does not count the asker as ONLINE. */
  public boolean wentOnWithout(@Nullable UUID asker) {
    Worker known = asker == null ? null : view().find(asker);
    return isSettled() && (known == null || !known.isOnline());
  }

  /**
   * Calls a listener now, and after each change, one call at a time. The mounts are the same map
   * until they change.
   */
  public synchronized void listen(Consumer<ClusterState> listener) {
    listeners.add(listener);
    listener.accept(state());
  }

  @SuppressWarnings("ReferenceEquality") // Unchanged records and parts of a state are reused.
  private synchronized void onRecords(Records records) {
    Tracker before = tracker;
    if (before.isWipedIn(records)) {
      grace.trouble();
    }
    boolean inGrace = grace.isActive(System.nanoTime());
    if (before.seen().orElse(null) == records && before.graced() == inGrace) {
      return;
    }
    Tracker after = before.next(records, inGrace);
    ClusterState state = after.state();
    custody.ifPresent(held -> held.observe(after.trusted(), state.view(), inGrace));
    tracker = after;
    if (!state.equals(before.state())) {
      listeners.forEach(listener -> tell(listener, state));
    }
    applied = after;
    leaseLoop.wake();
    ChangeLines.between(before.state(), state).forEach(LOG::info);
    if (after.knowsCluster() && hasRegistered(records)) {
      reportDifferences(state.view().settings());
      memory.ifPresent(
          disk ->
              disk.save(after.trusted(), state.view(), Objects.requireNonNull(claim.workerId())));
    }
  }

  // Until then a worker has never joined, and must not look as if it had at its next start.
  private boolean hasRegistered(Records records) {
    UUID id = claim.workerId();
    return id == null
        || records.registration(id).filter(r -> r.instance().equals(instance)).isPresent();
  }

  private static void tell(Consumer<ClusterState> listener, ClusterState state) {
    try {
      listener.accept(state);
    } catch (RuntimeException e) {
      LOG.error("A change of the cluster could not be applied", e);
    }
  }

  private void reportDifferences(RingSettings inForce) {
    List<String> differences = RingRules.differences(store.configured, inForce);
    if (!differences.isEmpty() && !differences.equals(reportedDifferences)) {
      LOG.warn(
          "Following the cluster's settings, not this process's: {}. They change once every"
              + " registered worker has the same new values.",
          String.join(", ", differences));
    }
    reportedDifferences = differences;
  }

  boolean isSettled() {
    return leaseState() == LeaseState.HELD && !grace.isActive(System.nanoTime());
  }

  Tracker tracker() {
    return tracker;
  }

  Claim claim() {
    return claim;
  }

  ClusterStore store() {
    return store;
  }

  /** Turns unready. The lease is kept, and the others still send reads here. */
  public void beginStop() {
    leaseLoop.moveTo(LeaseState.STOPPING);
  }

  /** Gives up the lease: a worker is OFFLINE at once, and keeps its place for one timeout. */
  public void leave() {
    beginStop();
    if (leaseThread.isAlive()) {
      end(leaseThread);
      leaseLoop.release();
    }
  }

  /** Stops the threads. Without {@link #leave} first, the others see a crash. */
  @Override
  public void close() {
    end(leaseThread);
    end(watchThread);
    store.close();
    memory.ifPresent(Memory::close);
  }

  private static void end(Thread thread) {
    thread.interrupt();
    Uninterruptibles.joinUninterruptibly(thread, THREAD_END_WAIT);
  }
}
