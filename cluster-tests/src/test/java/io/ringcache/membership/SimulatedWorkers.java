package io.ringcache.membership;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.etcd.Etcd;
import io.ringcache.harness.Waiting;
import io.ringcache.trust.ClusterSecret;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * Workers with no cache and no ports, which etcd cannot tell from real ones. Each has its own
 * connection, {@link LeaseLoop}, {@link WorkerClaim}, {@link Custody} and {@link Follower}. This
 * class is in their package to reach them.
 *
 * <p>A thousand whole {@link Membership}s do not fit one machine. So these share one {@link
 * Tracker}, and with it one ring, save nothing to disk, and are more patient with etcd.
 */
public final class SimulatedWorkers implements AutoCloseable {
  private static final Duration LIMIT = Duration.ofMinutes(3);
  private static final Etcd.Patience PATIENCE = new Etcd.Patience(LIMIT, LIMIT, Duration.ZERO);
  private static final WorkerCaller NOBODY = (worker, asker) -> new WorkerCaller.Gone();
  private static final int JOINING_AT_ONCE = 25;

  private final Settings settings;
  private final ClusterSecret secret;
  private final Duration timeout;
  private final URI address;
  private final ClusterStore sharedStore;
  private final Thread sharedWatch;
  private final List<Simulated> running = new CopyOnWriteArrayList<>();
  private final List<String> fatal = new CopyOnWriteArrayList<>();
  private volatile Tracker tracker;
  private boolean growing;

  /** All of them register this address, which should refuse connections. */
  public SimulatedWorkers(Settings settings, URI address) {
    this.settings = settings;
    this.address = address;
    secret = ClusterSecret.load(settings);
    timeout = settings.get(Keys.FAILURE_TIMEOUT);
    sharedStore = new ClusterStore(settings, secret, PATIENCE);
    tracker = Tracker.empty(sharedStore.configured);
    sharedWatch =
        thread(
            new Follower(
                sharedStore,
                settings.get(Keys.REFRESH_INTERVAL),
                new Grace(timeout),
                this::onRecords));
    sharedWatch.start();
  }

  /**
   * Adds workers until the cluster has so many, real ones included. To keep this short, only the
   * last ring is taken in, and the newcomers start to watch when everyone has named it.
   */
  public void growTo(int total) {
    await("the records are read", () -> tracker.knowsCluster());
    int before = running.size();
    setGrowing(true);
    while (view().workers().size() < total) {
      int size = view().workers().size();
      int count = Math.min(JOINING_AT_ONCE, total - size);
      List<Simulated> group = Stream.generate(Simulated::new).limit(count).toList();
      running.addAll(group);
      group.forEach(worker -> worker.leaseThread.start());
      await(size + count + " have joined", () -> view().workers().size() == size + count);
    }
    setGrowing(false);
    await("the records name one ring", () -> hasSettledAt(total));
    for (Simulated worker : running.subList(before, running.size())) {
      worker.watchThread.start();
      Waiting.await("a worker has listed")
          .pollInterval(Duration.ofMillis(2))
          .until(() -> worker.records != Records.EMPTY);
    }
  }

  /** Ends the watches of all but the newest workers. The others still renew and write. */
  public void keepWatching(int count) {
    for (Simulated worker : running.subList(0, Math.max(0, running.size() - count))) {
      worker.watching = false;
      worker.watchThread.interrupt();
      Uninterruptibles.joinUninterruptibly(worker.watchThread);
    }
  }

  /** Ends workers together: some as SIGTERM does, and the others as SIGKILL does. */
  public void end(int stopped, int killed) {
    List<Simulated> leaving = List.copyOf(running.subList(0, stopped + killed));
    running.removeAll(leaving);
    leaving.forEach(Simulated::interrupt);
    List<Thread> stops = leaving.stream().limit(stopped).map(w -> thread(w::stop)).toList();
    stops.forEach(Thread::start);
    stops.forEach(Uninterruptibles::joinUninterruptibly);
    leaving.forEach(Simulated::close);
  }

  public ClusterView view() {
    return tracker.state().view();
  }

  public int registeredWorkers() {
    return tracker.state().workers().size();
  }

  /** Whether just so many are registered, all in the ring, and etcd keeps no other ring. */
  public boolean hasSettledAt(int total) {
    Tracker now = tracker;
    ClusterView view = now.state().view();
    List<Content.Registration> registered = now.trusted().registrations();
    Set<String> rings = now.trusted().under(Content.RINGS, Content.HeldRing.class).keySet();
    return registered.size() == total
        && view.workers().stream().filter(Worker::isOnline).count() == total
        && rings.equals(Set.of(view.layout()))
        && registered.stream()
            .allMatch(
                r -> r.holdings().equals(List.of(new Holding(view.layout(), r.worker().id()))));
  }

  /** Whether each holds its lease, and each that watches has the same records. */
  public boolean allAgree() {
    Records shared = tracker.trusted();
    return running.stream()
        .allMatch(
            worker ->
                worker.leaseLoop.state(System.nanoTime()) == LeaseState.HELD
                    && (!worker.watching || worker.records.items().equals(shared.items())));
  }

  /** How often those that still run have lost etcd or their leases. */
  public long leaseInterruptions() {
    return running.stream().mapToLong(worker -> worker.leaseLoop.interruptions()).sum();
  }

  /** Waits, and fails at once if a worker has had to stop. */
  public void await(String what, Callable<Boolean> condition) {
    Waiting.upTo(LIMIT, what)
        .pollInterval(Duration.ofMillis(200))
        .failFast(() -> assertThat(fatal).isEmpty())
        .until(condition);
  }

  private synchronized void setGrowing(boolean now) {
    growing = now;
    takeInRing();
  }

  @SuppressWarnings("ReferenceEquality") // A follower hands unchanged records on as they are.
  private synchronized void onRecords(Records records) {
    if (tracker.seen().orElse(null) != records) {
      String layout = view().layout();
      tracker = tracker.next(records, false);
      if (!view().layout().equals(layout)) {
        takeInRing();
      }
    }
  }

  private void takeInRing() {
    if (!growing) {
      for (Simulated worker : running) {
        // With no records, as nobody here asks who else holds a page.
        worker.custody.observe(Records.EMPTY, view(), false);
        worker.custody.putInPlace(view());
      }
    }
  }

  private Thread thread(Runnable loop) {
    return Thread.ofPlatform()
        .daemon()
        .uncaughtExceptionHandler((thread, error) -> fatal.add(error.toString()))
        .unstarted(loop);
  }

  @Override
  public void close() {
    sharedWatch.interrupt();
    sharedStore.close();
    end(0, running.size());
  }

  private final class Simulated {
    final ClusterStore store = new ClusterStore(settings, secret, PATIENCE);
    final Custody custody;
    final LeaseLoop leaseLoop;
    final Thread leaseThread;
    final Thread watchThread;
    volatile Records records = Records.EMPTY;
    volatile boolean watching = true;

    Simulated() {
      int port = address.getPort();
      Worker self =
          new Worker(
              UUID.randomUUID(), address.getHost(), port, port, 10L << 30, WorkerStatus.ONLINE);
      custody = new Custody(self.id(), this::wake);
      Claim claim =
          new WorkerClaim(
              store,
              NOBODY,
              new Rotation(store, mount -> mount),
              self,
              UUID.randomUUID(),
              timeout,
              custody,
              Optional.empty());
      Grace grace = new Grace(timeout);
      leaseLoop = new LeaseLoop(store, claim, grace, timeout, () -> tracker, NOBODY, fatal::add);
      leaseThread = thread(leaseLoop);
      Duration refresh = settings.get(Keys.REFRESH_INTERVAL);
      watchThread = thread(new Follower(store, refresh, grace, seen -> records = seen));
    }

    void wake() {
      leaseLoop.wake();
    }

    void interrupt() {
      leaseThread.interrupt();
      watchThread.interrupt();
    }

    void stop() {
      Uninterruptibles.joinUninterruptibly(leaseThread);
      leaseLoop.release();
    }

    void close() {
      store.close();
    }
  }
}
