package io.ringcache.membership;

import io.ringcache.membership.Content.Shared;
import io.ringcache.ring.RingSettings;
import java.util.List;
import java.util.Optional;

/**
 * What a process believes, given what it last saw in etcd. Immutable and pure.
 *
 * @param seen etcd's records; empty until it has first answered
 * @param trusted the last records that were whole: the same, unless etcd has lost them
 * @param graced whether workers with no key are being spared
 */
record Tracker(Optional<Records> seen, Records trusted, boolean graced, ClusterState state) {

  static Tracker empty(RingSettings configured) {
    return of(
        new Memory.Saved(Records.EMPTY, ClusterView.of(configured, List.of()), Optional.empty()));
  }

  static Tracker of(Memory.Saved saved) {
    List<Worker> members = saved.view().workers();
    // Who had stopped by then, this worker too, may be back. Asking one that is not costs little.
    ClusterView view =
        saved
            .view()
            .next(
                saved.view().settings(),
                members.stream().map(w -> w.withStatus(WorkerStatus.ONLINE)).toList());
    return new Tracker(
        Optional.empty(),
        saved.records(),
        false,
        new ClusterState(
            view, members, ClusterState.mountsOf(saved.records()), saved.records().frees()));
  }

  /** Whether there is a ring to serve from, out of etcd or from disk. */
  boolean knowsCluster() {
    return trusted.settings().isPresent();
  }

  /** Whether these records show that etcd has just lost what it had. */
  boolean isWipedIn(Records records) {
    return seen.filter(last -> !isBehind(last)).isPresent() && isBehind(records);
  }

  private boolean isBehind(Records records) {
    return !records.isOurs() || Restoration.isBehind(records, trusted);
  }

  Tracker next(Records records, boolean inGrace) {
    if (!records.isOurs()) {
      return new Tracker(Optional.of(records), trusted, inGrace, state);
    }
    Records whole = isBehind(records) ? trusted : records;
    ClusterView old = state.view();
    RingSettings settings = whole.settings().map(Shared::inForce).orElse(old.settings());
    List<Worker> last = seen.isEmpty() ? state.workers() : old.workers();
    List<Worker> members = RingRules.members(records, settings, inGrace ? last : List.of());
    boolean sameMounts =
        whole
            .under(Content.MOUNTS, Content.Mount.class)
            .equals(trusted.under(Content.MOUNTS, Content.Mount.class));
    return new Tracker(
        Optional.of(records),
        whole,
        inGrace,
        new ClusterState(
            old.next(settings, members),
            records.workers(),
            sameMounts ? state.mounts() : ClusterState.mountsOf(whole),
            whole.frees()));
  }
}
