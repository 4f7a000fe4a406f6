package io.ringcache.faults;

import java.util.EnumSet;
import java.util.Set;

/** The kinds of fault. */
enum Trouble {
  KILL_ETCD_LEADER(Part.ETCD),
  FREEZE_ETCD_LEADER(Part.ETCD),
  LOSE_QUORUM(Part.ETCD),
  KILL_ETCD(Part.ETCD),
  FREEZE_ETCD(Part.ETCD),
  WIPE_ETCD(Part.ETCD),
  ISOLATE_ETCD_LEADER(Part.ETCD),
  COMPACT_ETCD(Part.ETCD),
  FILL_ETCD_QUOTA(Part.ETCD),
  RESTORE_ETCD_SNAPSHOT(Part.ETCD),

  CUT_FROM_ETCD(Part.LINK),
  CUT_FROM_PEERS(Part.LINK),
  DROP_CALLS_FROM_PEERS(Part.LINK),
  DROP_ANSWERS_FROM_PEERS(Part.LINK),
  LOSE_PACKETS(Part.LINK),

  UFS_500(Part.UFS),
  UFS_503(Part.UFS),
  UFS_STALL(Part.UFS),
  UFS_SHORT_BODY(Part.UFS),
  UFS_IGNORES_RANGE(Part.UFS),
  UFS_IGNORES_CONDITION(Part.UFS),

  KILL_COORDINATOR(Part.COORDINATOR),
  FREEZE_COORDINATOR(Part.COORDINATOR),
  DEPOSE_LEADER(Part.COORDINATOR),

  KILL_WORKER(Part.WORKER),
  STOP_WORKER(Part.WORKER),
  FREEZE_WORKER(Part.WORKER),
  DRAIN_WORKER(Part.WORKER),
  REPLACE_WORKER(Part.WORKER),
  CHANGE_RING(Part.WORKER),
  RUN_OUT_OF_DESCRIPTORS(Part.WORKER),

  FLIP_BITS(Part.DISK),
  TEAR_TAILS(Part.DISK),
  DELETE_SEGMENTS(Part.DISK),
  LOSE_ONE_DISK(Part.DISK),
  FILL_DISKS(Part.DISK),
  MAKE_DISKS_READ_ONLY(Part.DISK),
  HIDE_DISKS(Part.DISK);

  /** In the order of their cures: a worker's may need etcd and the network. */
  enum Part {
    ETCD,
    LINK,
    UFS,
    COORDINATOR,
    WORKER,
    DISK;

    boolean isOfOneWorker() {
      return this == LINK || this == WORKER || this == DISK;
    }
  }

  final Part part;

  Trouble(Part part) {
    this.part = part;
  }

  /** Those that need neither root, nor Linux, nor etcdctl. */
  static Set<Trouble> portable() {
    Set<Trouble> portable = EnumSet.complementOf(EnumSet.range(ISOLATE_ETCD_LEADER, LOSE_PACKETS));
    portable.removeAll(EnumSet.range(FILL_DISKS, HIDE_DISKS));
    portable.remove(RUN_OUT_OF_DESCRIPTORS);
    return portable;
  }

  static Set<Trouble> matching(String regex) {
    Set<Trouble> all = EnumSet.allOf(Trouble.class);
    all.removeIf(trouble -> !trouble.name().matches(regex));
    return all;
  }

  /** Whether both can be applied at once, each to another worker if it is of one. */
  boolean goesWith(Trouble other) {
    return this != DEPOSE_LEADER
        && other != DEPOSE_LEADER
        && (part != other.part || part.isOfOneWorker());
  }
}
