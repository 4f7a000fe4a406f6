package io.ringcache.membership;

import io.ringcache.etcd.EtcdException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A coordinator's membership, its bid to lead, and the leader's purging of dead workers. Each write
 * is conditional on the leader key, so a paused leader that wakes changes nothing.
 */
public final class Coordination implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Coordination.class);

  private static final Duration ROUND = Duration.ofMillis(200);

  private final Membership membership;
  private final Thread housekeeper;
  private final LeaderClaim claim;
  private final WorkerCaller caller;
  private final Absences absences = new Absences();
  private final AtomicLong lostWorkers = new AtomicLong();
  private int nextToAsk;

  /** {@code sealAgain} gives a mount's record with its credentials under the current secret. */
  public Coordination(Membership.Host host, UnaryOperator<byte[]> sealAgain) {
    membership = Membership.ofCoordinator(host, sealAgain);
    claim = (LeaderClaim) membership.claim();
    caller = host.caller();
    housekeeper = membership.thread("housekeeping", this::keepHouse);
  }

  public void start() {
    membership.start();
    housekeeper.start();
  }

  /** Hands the lead over, and stops. */
  @Override
  public void close() {
    housekeeper.interrupt();
    membership.leave();
    membership.close();
  }

  public Membership membership() {
    return membership;
  }

  public boolean isLeader() {
    return membership.leaseState() == LeaseState.HELD
        && membership.tracker().seen().filter(claim::leadsIn).isPresent();
  }

  /** The jobs' records. etcd takes a write only while this process has the leader key. */
  public JobRecords jobsAsLeader() {
    ClusterStore store = membership.store();
    Content.Presence self = new Content.Presence(membership.instance(), false);
    byte[] leaderKey = store.signer.encode(Content.LEADER, self);
    return new JobRecords(store, transaction -> transaction.ifValue(Content.LEADER, leaderKey));
  }

  /** An unstarted thread whose death fails the liveness probe. */
  public Thread newThread(String name, Runnable loop) {
    return membership.thread(name, loop);
  }

  /** How many workers' leases this process has seen end without a removal. */
  public long lostWorkers() {
    return lostWorkers.get();
  }

  private void keepHouse() {
    try {
      while (true) {
        countAndPurge();
        Thread.sleep(ROUND);
      }
    } catch (InterruptedException stopped) {
      LOG.debug("Stopped housekeeping");
    }
  }

  private void countAndPurge() {
    Records records = membership.tracker().seen().orElse(Records.EMPTY);
    Absences.Findings findings =
        absences.observe(records, membership.isSettled(), System.nanoTime());
    lostWorkers.addAndGet(findings.newlyLost());
    List<Worker> overdue = findings.overdue();
    if (!membership.isSettled() || !claim.leadsIn(records)) {
      return;
    }
    try {
      Optional<Change> notes = Losses.nextStep(records, Instant.now());
      if (notes.isPresent()) {
        // The purges wait a round, so that no worker goes without a note.
        claim.commitAsLeader(notes.get(), records);
      } else if (findings.anyOnline() || overdue.isEmpty()) {
        overdue.forEach(worker -> purge(worker, records));
      } else {
        purgeOneThatIsGone(overdue, records);
      }
    } catch (EtcdException e) {
      LOG.debug("Cannot purge now: {}", e.getMessage());
    }
  }

  // With nobody ONLINE, the workers may all be serving and only cut off from etcd.
  private void purgeOneThatIsGone(List<Worker> overdue, Records records) {
    Worker worker = overdue.get(Math.floorMod(nextToAsk++, overdue.size()));
    WorkerCaller.Answer answer = caller.call(worker, null);
    if (answer.isSure() && !answer.isFrom(worker.id())) {
      purge(worker, records);
    }
  }

  private void purge(Worker worker, Records records) {
    Change change =
        new Change(records)
            .delete(Content.WORKERS + worker.id())
            .delete(Content.LEASES + worker.id());
    // The ring may have been made static meanwhile.
    change.expectedRevisions.put(Content.SETTINGS, records.revision(Content.SETTINGS));
    if (claim.commitAsLeader(change, records)) {
      LOG.info("Purged worker {} at {}", worker.id(), worker.dataAddress());
    }
  }
}
