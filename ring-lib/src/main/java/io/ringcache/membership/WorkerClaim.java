package io.ringcache.membership;

import io.ringcache.config.ConfigException;
import io.ringcache.config.Hosts;
import io.ringcache.config.Keys;
import io.ringcache.membership.Content.Edition;
import io.ringcache.membership.Content.Presence;
import io.ringcache.membership.Content.Registration;
import io.ringcache.membership.WorkerCaller.Alive;
import io.ringcache.trust.Access;
import java.time.Duration;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A worker's record and key, and the cluster's records that workers look after. Each step is one
 * transaction, decided from a fresh reading and conditional on it, so workers can race safely.
 */
final class WorkerClaim implements Claim {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerClaim.class);
  private static final int MAX_STEPS = 200;

  private final ClusterStore store;
  private final WorkerCaller caller;
  private final Rotation rotation;
  private final Worker self;
  private final UUID instance;
  private final Duration timeout;
  private final String recordKey;
  private final String leaseKey;
  private final Custody custody;
  private final Stagger stagger = new Stagger(new SplittableRandom());

  /** Who had this worker's cache before it, if that was under another UUID. */
  private final Optional<UUID> predecessor;

  /** Kept here too, so that a worker whose record was purged does not come back into the ring. */
  private Drain drain = Drain.NONE;

  /** 0 until this process has registered. */
  private long term;

  WorkerClaim(
      ClusterStore store,
      WorkerCaller caller,
      Rotation rotation,
      Worker self,
      UUID instance,
      Duration timeout,
      Custody custody,
      Optional<UUID> predecessor) {
    this.custody = custody;
    this.predecessor = predecessor;
    this.store = store;
    this.caller = caller;
    this.rotation = rotation;
    this.self = self;
    this.instance = instance;
    this.timeout = timeout;
    recordKey = Content.WORKERS + self.id();
    leaseKey = Content.LEASES + self.id();
  }

  @Override
  public UUID workerId() {
    return self.id();
  }

  @Override
  public boolean isVisible(long lease, Tracker tracker) {
    // An operator takes "ready" as leave to go on to the next step of a rotation.
    return rotation.isDone()
        && tracker.seen().filter(seen -> isRegistered(seen, lease)).isPresent();
  }

  private boolean isRegistered(Records records, long lease) {
    return records.isHeld(leaseKey, instance, lease)
        && records.registration(self.id()).filter(r -> r.instance().equals(instance)).isPresent();
  }

  @Override
  public void ensure(long lease, Tracker tracker) {
    Optional<Records> orderly = tracker.seen().filter(seen -> isInOrder(seen, lease, tracker));
    if (orderly.isPresent()) {
      drain = orderly.get().drain(self.id());
      publish(orderly.get(), tracker.state().workers().size());
      if (!rotation.isDone()) {
        rotation.finish(store.records());
      }
      return;
    }
    for (int step = 0; step < MAX_STEPS; step++) {
      Records now = store.records();
      // Reads come as soon as it registers, and by then it must know who else holds pages.
      if (tracker.seen().isEmpty() || isInOrder(now, lease, tracker)) {
        return;
      }
      if (Restoration.isBehind(now, tracker.trusted())) {
        if (store.commit(Restoration.nextStep(now, tracker.trusted()), 0)) {
          LOG.warn("etcd had lost the cluster's records. Restored them from this worker's copy.");
        }
      } else if (now.settings().isEmpty() || !isRegistered(now, lease)) {
        register(now, lease);
      } else if (store.commit(RingRules.adoptAgreement(now).orElseThrow(), 0)) {
        LOG.info("Every worker has the same new ring properties. They are now in force.");
      }
    }
    throw ClusterStore.tooManyConflicts();
  }

  // A conflict means that the watch has news, and that brings another turn. So does each renewal.
  private void publish(Records records, int workers) {
    Optional<Change> change = custody.publication(records);
    if (change.isEmpty()
        || (stagger.isDue(workers, System.nanoTime()) && store.commit(change.get(), 0))) {
      stagger.reset();
    }
  }

  private boolean isInOrder(Records records, long lease, Tracker tracker) {
    return records.settings().isPresent()
        && !Restoration.isBehind(records, tracker.trusted())
        && isRegistered(records, lease)
        && RingRules.adoptAgreement(records).isEmpty();
  }

  private void register(Records now, long lease) {
    now.requireKnownFormat(recordKey);
    now.requireKnownFormat(leaseKey);
    Optional<Registration> other =
        now.registration(self.id()).filter(record -> !record.instance().equals(instance));
    other.ifPresent(record -> refuseIfTaken(record, now));
    if (term == 0) {
      refuseLoopbackAmongHosts(now);
    }

    // The clock keeps terms growing when an earlier record has been purged.
    long newTerm =
        Math.max(
            term == 0 ? System.currentTimeMillis() : term,
            other.map(record -> record.term() + 1).orElse(0L));
    // A drained worker that has been restarted must look at its pages again.
    Drain was = now.registration(self.id()).map(Registration::drain).orElse(drain);
    Registration record =
        new Registration(self, instance, newTerm, store.configured, timeout)
            .with(was == Drain.NONE ? was : Drain.UNDER_WAY, custody.holdings());
    Change change =
        new Change(now).put(recordKey, record).put(leaseKey, new Presence(instance, false));
    // Its cache is here now, so its place in the ring would only send reads to the UFS.
    predecessor
        .filter(id -> term == 0 && now.knows(id))
        .filter(id -> !ClusterStore.isRunning(id, now, caller))
        .ifPresent(id -> change.forget(id));
    if (now.settings().isEmpty()) {
      Edition edition = now.edition();
      change
          .put(Content.SETTINGS, RingRules.found(store.configured, self.capacityBytes()))
          .put(Content.EDITION, edition);
    }
    if (store.commit(custody.withRings(change, now), lease)) {
      term = newTerm;
    }
  }

  private void refuseIfTaken(Registration other, Records now) {
    if (now.presence(self.id()).filter(Presence::stopped).isPresent()) {
      return;
    }
    // An earlier instance's key can come back with a snapshot of etcd, so its term is looked at.
    boolean overtaken = term != 0 && other.term() > term && now.isOnline(self.id());
    if (!overtaken
        && !(caller.call(other.worker(), null) instanceof Alive alive
            && alive.id().equals(self.id())
            && !alive.instance().equals(instance))) {
      return;
    }
    String where = other.worker().webAddress();
    if (term != 0) {
      throw new ReplacedException(
          "The worker at %s has taken over the identity %s, so this one stops."
              .formatted(where, self.id()));
    }
    throw new ConfigException(
        ("Worker %s is already running at %s, so this one is a clone. Stop that one, or write a"
                + " new UUID (`uuidgen`) in this one's identity file, %s.")
            .formatted(self.id(), where, Keys.IDENTITY_FILE));
  }

  private void refuseLoopbackAmongHosts(Records now) {
    if (Hosts.isLoopback(self.host())) {
      for (Worker worker : now.workers()) {
        if (worker.isOnline()
            && !worker.id().equals(self.id())
            && !Hosts.isLoopback(worker.host())) {
          throw Access.unreachable(self.host(), "the ring has a worker at " + worker.host());
        }
      }
    }
  }

  /** Marks the key as stopped, and leaves it one whole timeout to run. A drained worker goes. */
  @Override
  public void release(long lease) {
    if (drain != Drain.NONE && leaveIfDrained(lease)) {
      return;
    }
    if (store.etcd.renew(lease)) {
      byte[] running = store.signer.encode(leaseKey, new Presence(instance, false));
      byte[] stopped = store.signer.encode(leaseKey, new Presence(instance, true));
      store.etcd.commit(
          store.etcd.transaction().ifValue(leaseKey, running).put(leaseKey, stopped, lease));
    }
  }

  private boolean leaveIfDrained(long lease) {
    Records now = store.records();
    return isRegistered(now, lease)
        && now.drain(self.id()) == Drain.DONE
        && store.commit(new Change(now).forget(self.id()), 0);
  }
}
