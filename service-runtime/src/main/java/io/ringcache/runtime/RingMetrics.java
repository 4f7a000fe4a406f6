package io.ringcache.runtime;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.ringcache.membership.LeaseState;
import io.ringcache.membership.Membership;
import io.ringcache.membership.WorkerStatus;

/** The gauges that both services have. Shares are worked out at the first scrape of each ring. */
final class RingMetrics {
  private RingMetrics() {}

  static void register(MeterRegistry meters, Membership membership) {
    Gauge.builder("ringcache.ring.imbalance.ratio", () -> membership.view().ring().imbalance())
        .description("The largest share of the ring, divided by its fair share")
        .register(meters);
    Gauge.builder("ringcache.ring.offline.share", () -> membership.view().offlineShare())
        .description("The share of the ring that OFFLINE workers own")
        .register(meters);
    for (WorkerStatus status : WorkerStatus.values()) {
      Gauge.builder(
              "ringcache.workers",
              () -> membership.state().workers().stream().filter(w -> w.status() == status).count())
          .description("Registered workers")
          .tag("status", status.name())
          .register(meters);
    }
    FunctionCounter.builder(
            "ringcache.lease.interruptions", membership, Membership::leaseInterruptions)
        .description("Times that this process lost touch with etcd, or found its lease ended")
        .register(meters);
    for (LeaseState state : LeaseState.values()) {
      Gauge.builder("ringcache.lease.state", () -> membership.leaseState() == state ? 1 : 0)
          .description("1 for the state that this process's lease is in")
          .tag("state", state.label())
          .register(meters);
    }
  }
}
