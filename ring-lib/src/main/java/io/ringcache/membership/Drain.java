package io.ringcache.membership;

/** How far a worker has gone in leaving the ring. It lasts through restarts. */
enum Drain {
  NONE(WorkerStatus.ONLINE),
  UNDER_WAY(WorkerStatus.DRAINING),
  DONE(WorkerStatus.DRAINED);

  final WorkerStatus whileRunning;

  Drain(WorkerStatus whileRunning) {
    this.whileRunning = whileRunning;
  }
}
