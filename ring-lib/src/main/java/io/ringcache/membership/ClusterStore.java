package io.ringcache.membership;

import io.ringcache.config.Settings;
import io.ringcache.etcd.Entry;
import io.ringcache.etcd.Etcd;
import io.ringcache.etcd.EtcdException;
import io.ringcache.etcd.Transaction;
import io.ringcache.membership.Content.Mount;
import io.ringcache.membership.Content.Presence;
import io.ringcache.membership.Content.Shared;
import io.ringcache.ring.RingSettings;
import io.ringcache.trust.ClusterSecret;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/**
 * Single reads and writes of a cluster's records, for commands. Each method blocks. It throws
 * {@link EtcdException} if etcd fails, and {@link io.ringcache.config.ConfigException} if the
 * cluster has another secret or format; both messages are for the user. Safe for any thread.
 */
public final class ClusterStore implements AutoCloseable {
  private static final int MAX_CONFLICTS = 100;

  /** The outcome of {@link #removeWorker}. */
  public enum Removal {
    REMOVED,
    NOT_REGISTERED,
    STILL_RUNNING
  }

  final Etcd etcd;
  final Signer signer;
  final RingSettings configured;

  /** Connects on the first call. */
  public static ClusterStore open(Settings settings) {
    return new ClusterStore(
        settings, ClusterSecret.load(settings), Etcd.Patience.ofCommand(settings));
  }

  ClusterStore(Settings settings, ClusterSecret secret, Etcd.Patience patience) {
    etcd = new Etcd(settings, patience);
    signer = new Signer(secret, etcd.prefix());
    configured = settings.ringSettings();
  }

  public ClusterSecret secret() {
    return signer.secret();
  }

  /** The ring, the registered workers and the mounts, as of one moment. */
  public ClusterState read() {
    return stateOf(records());
  }

  /** Like {@link #read}, with what only a diagnosis needs. */
  public Survey survey() {
    Records records = records();
    return Survey.of(stateOf(records), records);
  }

  private ClusterState stateOf(Records records) {
    RingSettings settings = records.settings().map(Shared::inForce).orElse(configured);
    return new ClusterState(
        ClusterView.of(settings, RingRules.members(records, settings, List.of())),
        records.workers(),
        ClusterState.mountsOf(records),
        records.frees());
  }

  /** Every registered worker, without the cost of building the ring. */
  public List<Worker> workers() {
    return records().workers();
  }

  public Map<String, byte[]> mounts() {
    return ClusterState.mountsOf(records());
  }

  public JobRecords jobs() {
    return new JobRecords(this, transaction -> transaction);
  }

  /** Whether any coordinator leads. */
  public boolean hasLeader() {
    return !etcd.only(Content.LEADER).list().entries().isEmpty();
  }

  /** Adds a mount. False if the name is taken by a different record. */
  public boolean addMount(String name, byte[] record) {
    String key = Content.MOUNTS + name;
    Mount mount = Mount.of(record);
    Records last =
        update(
            now ->
                Optional.of(new Change(now).put(key, mount).nextEdition())
                    .filter(change -> now.revision(key) == 0));
    return last.revision(key) == 0 || last.get(key, Mount.class).equals(Optional.of(mount));
  }

  /** Adds a mount or replaces it, in one step. */
  public void putMount(String name, byte[] record) {
    String key = Content.MOUNTS + name;
    update(
        now -> {
          now.requireKnownFormat(key);
          return Optional.of(new Change(now).put(key, Mount.of(record)).nextEdition());
        });
  }

  /** False if there was no such mount. */
  public boolean removeMount(String name) {
    String key = Content.MOUNTS + name;
    Records last =
        update(
            now ->
                Optional.of(new Change(now).delete(key).nextEdition())
                    .filter(change -> now.revision(key) != 0));
    return last.revision(key) != 0;
  }

  /**
   * Deregisters a worker that is not running. The worker itself is asked, because a killed one is
   * ONLINE until its lease ends, and one that is cut off from etcd is OFFLINE.
   */
  public Removal removeWorker(UUID id, WorkerCaller caller) {
    for (int conflicts = 0; conflicts < MAX_CONFLICTS; conflicts++) {
      Records now = records();
      if (!now.knows(id)) {
        return Removal.NOT_REGISTERED;
      }
      now.requireKnownFormat(Content.WORKERS + id);
      if (isRunning(id, now, caller)) {
        return Removal.STILL_RUNNING;
      }
      if (commit(new Change(now).forget(id), 0)) {
        return Removal.REMOVED;
      }
    }
    throw tooManyConflicts();
  }

  static boolean isRunning(UUID id, Records now, WorkerCaller caller) {
    return now.presence(id).filter(Presence::stopped).isEmpty()
        && now.registration(id)
            .map(registration -> caller.call(registration.worker(), null))
            .filter(answer -> answer.isFrom(id) || (now.isOnline(id) && !answer.isSure()))
            .isPresent();
  }

  /** Decides and commits until there is no conflict. Returns the records last decided from. */
  Records update(Function<Records, Optional<Change>> decide) {
    for (int conflicts = 0; conflicts < MAX_CONFLICTS; conflicts++) {
      Records now = records();
      if (decide.apply(now).map(change -> commit(change, 0)).orElse(true)) {
        return now;
      }
    }
    throw tooManyConflicts();
  }

  static EtcdException tooManyConflicts() {
    return new EtcdException("The records in etcd keep changing under this process. Try again.");
  }

  Records records() {
    return decode(etcd.list()).requireOurs();
  }

  Records decode(Etcd.Listing listing) {
    Map<String, Optional<Records.Item>> items = new HashMap<>();
    listing.entries().forEach(entry -> items.put(entry.key(), Optional.of(decode(entry))));
    return Records.EMPTY.with(items);
  }

  Records.Item decode(Entry entry) {
    return new Records.Item(signer.decode(entry), entry.revision(), entry.lease());
  }

  /** Commits a change. The lease holds any {@link Presence} that it writes. */
  boolean commit(Change change, long lease) {
    return etcd.commit(transaction(change, lease));
  }

  Transaction transaction(Change change, long lease) {
    Transaction transaction = etcd.transaction();
    change.expectedRevisions.forEach(transaction::ifRevision);
    change.writes.forEach(
        (key, write) ->
            write.ifPresentOrElse(
                content -> put(transaction, key, content, lease), () -> transaction.delete(key)));
    return transaction;
  }

  private void put(Transaction transaction, String key, Content content, long lease) {
    byte[] value = signer.encode(key, content);
    if (content instanceof Content.HeldRing) {
      // Many workers write a ring at once. It lists them all, and each write goes to them all.
      transaction.putIfAbsent(key, value);
    } else {
      transaction.put(key, value, content instanceof Presence ? lease : 0);
    }
  }

  /** Signs lasting records with the current secret, so that the old one can be retired. */
  void signAgain() {
    jobs().signAgain();
    for (Entry entry : etcd.list().entries()) {
      if (entry.lease() == 0
          && !(signer.decode(entry) instanceof Content.Unreadable)
          && signer.hasOldSignature(entry)) {
        etcd.commit(
            etcd.transaction()
                .ifRevision(entry.key(), entry.revision())
                .put(entry.key(), signer.signAgain(entry), 0));
      }
    }
  }

  @Override
  public void close() {
    etcd.close();
  }
}
