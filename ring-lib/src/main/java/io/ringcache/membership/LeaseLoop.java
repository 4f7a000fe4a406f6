package io.ringcache.membership;

import io.ringcache.config.ConfigException;
import io.ringcache.etcd.EtcdException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a lease, and a claim under it, until its thread is interrupted.
 *
 * <p>Each turn renews the lease if that is due, replaces it if it has ended, and checks the claim.
 * A turn follows each change in etcd, so a deleted key or a takeover is noticed at once. Nothing
 * here builds a ring or touches a disk, so neither can cost the lease.
 *
 * <p>A process that cannot reach etcd cannot tell an outage from being cut off alone. It asks a few
 * workers whether they have gone on without it.
 */
final class LeaseLoop implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(LeaseLoop.class);
  private static final Duration LONGEST_RENEWAL_INTERVAL = Duration.ofSeconds(5);
  private static final int WITNESSES = 3;

  /** Far more than a turn in which every call waits out its deadline. */
  private static final Duration STUCK_AFTER = Duration.ofMinutes(3);

  private final ClusterStore store;
  private final Claim claim;
  private final Grace grace;
  private final Duration timeout;
  private final long renewalIntervalNanos;
  private final Supplier<Tracker> tracker;
  private final boolean startedWithRing;
  private final WorkerCaller caller;
  private final Consumer<String> onFatal;

  private final Semaphore wakeUp = new Semaphore(0);
  private final AtomicReference<LeaseState> state = new AtomicReference<>(LeaseState.JOINING);
  private final AtomicLong interruptions = new AtomicLong();
  private volatile long turnedNanos = System.nanoTime();
  private volatile long lease;
  private volatile boolean wentOnWithoutUs;
  private boolean hasJoined;
  private long renewedNanos;
  private boolean failing;
  private Thread inquiry = Thread.ofPlatform().unstarted(() -> {});
  private long inquiredNanos;

  LeaseLoop(
      ClusterStore store,
      Claim claim,
      Grace grace,
      Duration timeout,
      Supplier<Tracker> tracker,
      WorkerCaller caller,
      Consumer<String> onFatal) {
    this.store = store;
    this.claim = claim;
    this.grace = grace;
    this.timeout = timeout;
    this.tracker = tracker;
    startedWithRing = tracker.get().knowsCluster();
    this.caller = caller;
    this.onFatal = onFatal;
    renewalIntervalNanos = Math.min(timeout.toNanos() / 4, LONGEST_RENEWAL_INTERVAL.toNanos());
  }

  LeaseState state(long nowNanos) {
    boolean overdue = nowNanos - turnedNanos > STUCK_AFTER.toNanos();
    return overdue ? state.get().moveTo(LeaseState.STUCK) : state.get();
  }

  void moveTo(LeaseState wanted) {
    LeaseState before = state.getAndUpdate(current -> current.moveTo(wanted));
    if (before != before.moveTo(wanted)) {
      LOG.info("Lease state: {}", wanted.label());
    }
  }

  long interruptions() {
    return interruptions.get();
  }

  void wake() {
    wakeUp.release();
  }

  @Override
  public void run() {
    try {
      while (true) {
        turnedNanos = System.nanoTime();
        wakeUp.drainPermits();
        if (turn()) {
          wakeUp.tryAcquire(
              renewedNanos + renewalIntervalNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        } else {
          Thread.sleep(ThreadLocalRandom.current().nextLong(100, 400));
        }
      }
    } catch (InterruptedException stopped) {
      LOG.debug("Stopped renewing the lease");
    } catch (Claim.ReplacedException e) {
      moveTo(LeaseState.REPLACED);
      onFatal.accept(String.valueOf(e.getMessage()));
    } catch (ConfigException | EtcdException e) {
      onFatal.accept(String.valueOf(e.getMessage()));
    }
  }

  private boolean turn() throws InterruptedException {
    try {
      keepLease();
      claim.ensure(lease, tracker.get());
    } catch (ConfigException | EtcdException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      // A wrong set-up stops a start. A process that has been serving goes on serving.
      if (!hasJoined && !(e instanceof EtcdException outage && !outage.isMisconfigured())) {
        throw e;
      }
      onFailure(e);
      return false;
    }
    grace.held(renewedNanos, System.nanoTime());
    failing = false;
    wentOnWithoutUs = false;
    // Ready only once this process's own ring has it, or its first reads would not be cached.
    if (claim.isVisible(lease, tracker.get())) {
      hasJoined = true;
      moveUnlessDraining(LeaseState.HELD);
    }
    return true;
  }

  private void keepLease() {
    long now = System.nanoTime();
    if (lease != 0 && (failing || now - renewedNanos >= renewalIntervalNanos)) {
      if (store.etcd.renew(lease)) {
        renewedNanos = now;
      } else {
        LOG.warn("The lease has ended. Registering again.");
        interruptions.addAndGet(failing ? 0 : 1);
        grace.trouble();
        lease = 0;
      }
    }
    if (lease == 0) {
      lease = store.etcd.grant(timeout);
      renewedNanos = now;
    }
  }

  private void onFailure(RuntimeException cause) {
    if (!failing) {
      LOG.warn("{} Still trying.", cause.getMessage());
      interruptions.addAndGet(hasJoined ? 1 : 0);
    }
    failing = true;
    grace.trouble();
    if (hasJoined || startedWithRing) {
      // By then a common outage has ended everyone's lease, so no witness still thinks all is well.
      if (lease == 0
          || System.nanoTime() - renewedNanos > timeout.toNanos() + renewalIntervalNanos) {
        inquire();
      }
      moveUnlessDraining(wentOnWithoutUs ? LeaseState.EXCLUDED : LeaseState.DEGRADED);
    }
  }

  private void moveUnlessDraining(LeaseState wanted) {
    UUID id = claim.workerId();
    boolean draining = id != null && tracker.get().trusted().drain(id) != Drain.NONE;
    moveTo(draining ? LeaseState.DRAINING : wanted);
  }

  // On a thread of its own, so that a silent worker does not delay the return to etcd.
  private void inquire() {
    long now = System.nanoTime();
    if (inquiry.getState() != Thread.State.NEW
        && (inquiry.isAlive() || now - inquiredNanos < renewalIntervalNanos)) {
      return;
    }
    inquiredNanos = now;
    List<Worker> others = new ArrayList<>(tracker.get().state().view().workers());
    others.removeIf(worker -> !worker.isOnline() || worker.id().equals(claim.workerId()));
    Collections.shuffle(others, ThreadLocalRandom.current());
    Runnable ask =
        () ->
            wentOnWithoutUs =
                others.stream()
                    .limit(WITNESSES)
                    .map(worker -> caller.call(worker, claim.workerId()))
                    .anyMatch(a -> a instanceof WorkerCaller.Alive w && w.wentOnWithoutAsker());
    inquiry = Thread.ofPlatform().daemon().name("lease-inquiry").start(ask);
  }

  /** Call once the loop's thread has ended. */
  void release() {
    if (lease != 0 && state.get() != LeaseState.REPLACED) {
      try {
        claim.release(lease);
      } catch (EtcdException e) {
        LOG.warn("Stopping without telling etcd; the lease will run out. {}", e.getMessage());
      }
    }
  }
}
