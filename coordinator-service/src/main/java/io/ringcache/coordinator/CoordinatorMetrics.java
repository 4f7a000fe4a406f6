package io.ringcache.coordinator;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.ringcache.membership.Coordination;
import io.ringcache.ring.Ring;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleBiFunction;

/** The metrics that only a coordinator has. Each one publishes them, whether or not it leads. */
final class CoordinatorMetrics {
  private CoordinatorMetrics() {}

  static void register(MeterRegistry meters, Coordination coordination) {
    MultiGauge ownership =
        MultiGauge.builder("ringcache.ring.ownership.ratio")
            .description("A worker's exact share of the ring")
            .register(meters);
    MultiGauge fair =
        MultiGauge.builder("ringcache.ring.fair.share.ratio")
            .description("The share of the ring that a worker would have in a perfect balance")
            .register(meters);
    coordination
        .membership()
        .listen(
            state -> {
              ownership.register(rows(state.view().ring(), Ring::share), true);
              fair.register(rows(state.view().ring(), Ring::fairShare), true);
            });

    FunctionCounter.builder("ringcache.workers.lost", coordination, Coordination::lostWorkers)
        .description("Workers whose lease ended without a removal")
        .register(meters);
    Gauge.builder("ringcache.coordinator.leader", () -> coordination.isLeader() ? 1 : 0)
        .description("1 if this coordinator leads")
        .register(meters);
  }

  private static List<MultiGauge.Row<?>> rows(Ring ring, ToDoubleBiFunction<Ring, Integer> share) {
    List<MultiGauge.Row<?>> rows = new ArrayList<>();
    for (int i = 0; i < ring.members().size(); i++) {
      int member = i;
      Tags worker = Tags.of("worker", ring.members().get(member).id().toString());
      rows.add(MultiGauge.Row.of(worker, ring, current -> share.applyAsDouble(current, member)));
    }
    return rows;
  }
}
