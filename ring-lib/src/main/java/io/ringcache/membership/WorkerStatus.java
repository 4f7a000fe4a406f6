package io.ringcache.membership;

/** Whether a registered worker is serving. */
public enum WorkerStatus {
  ONLINE,
  OFFLINE,
  /** Running, outside the ring, and handing its cache to the others. */
  DRAINING,
  /** Running, outside the ring, and with nothing left to hand over. */
  DRAINED
}
