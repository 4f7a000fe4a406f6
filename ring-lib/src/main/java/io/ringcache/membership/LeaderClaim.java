package io.ringcache.membership;

import io.ringcache.membership.Content.Presence;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A coordinator's bid for the leader key, which it takes whenever it is free. */
record LeaderClaim(ClusterStore store, UUID instance, Rotation rotation) implements Claim {

  @Override
  public @Nullable UUID workerId() {
    return null;
  }

  @Override
  public void ensure(long lease, Tracker tracker) {
    if (!rotation.isDone()) {
      rotation.finish(store.records());
    }
    if (isVisible(lease, tracker)) {
      return;
    }
    Records now = store.records();
    if (now.revision(Content.LEADER) == 0) {
      store.commit(new Change(now).put(Content.LEADER, presence()), lease);
    }
  }

  @Override
  public boolean isVisible(long lease, Tracker tracker) {
    return tracker.seen().filter(s -> s.isOurs() && s.revision(Content.LEADER) != 0).isPresent();
  }

  boolean leadsIn(Records records) {
    return records.get(Content.LEADER, Presence.class).filter(presence()::equals).isPresent();
  }

  /**
   * Commits only if this process still has the leader key that it had in the records that the
   * change was decided from. The value is compared too, because a wiped etcd repeats revisions.
   */
  boolean commitAsLeader(Change change, Records basis) {
    return store.etcd.commit(
        store
            .transaction(change, 0)
            .ifRevision(Content.LEADER, basis.revision(Content.LEADER))
            .ifValue(Content.LEADER, store.signer.encode(Content.LEADER, presence())));
  }

  private Presence presence() {
    return new Presence(instance, false);
  }

  /** Ends the lease, so that another coordinator leads at once. */
  @Override
  public void release(long lease) {
    store.etcd.revoke(lease);
  }
}
