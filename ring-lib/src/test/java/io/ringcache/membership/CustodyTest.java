package io.ringcache.membership;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.membership.Content.Registration;
import io.ringcache.ring.RingSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** When a worker that drains into an empty ring is done. */
class CustodyTest {
  private static final UUID SELF = new UUID(0, 1);
  private static final UUID OTHER = new UUID(0, 2);
  private static final ClusterView EMPTY_RING = ClusterView.of(RingSettings.DEFAULTS, List.of());
  private static final Records ALONE = register(Records.EMPTY, SELF, Drain.UNDER_WAY);

  private final Custody custody = new Custody(SELF, () -> {});

  @Test
  void aDrainWaitsForAWorkerThatHasNoKeyUntilItIsRemoved() {
    assertThat(drainAfterAPass(register(ALONE, OTHER, Drain.NONE))).isEqualTo(Drain.UNDER_WAY);
    assertThat(custody.awaitsTakers()).isTrue();
    assertThat(drainAfterAPass(ALONE)).isEqualTo(Drain.DONE);
  }

  @Test
  void aForcedDrainOfEveryWorkerEnds() {
    assertThat(drainAfterAPass(register(ALONE, OTHER, Drain.UNDER_WAY))).isEqualTo(Drain.DONE);
  }

  private Drain drainAfterAPass(Records records) {
    custody.observe(records, EMPTY_RING, false);
    custody.putInPlace(EMPTY_RING);
    return custody
        .publication(records)
        .flatMap(change -> change.writes.getOrDefault(Content.WORKERS + SELF, Optional.empty()))
        .map(written -> ((Registration) written).drain())
        .orElse(records.drain(SELF));
  }

  private static Records register(Records records, UUID id, Drain drain) {
    Worker worker = new Worker(id, "::1", 1, 2, 1, WorkerStatus.OFFLINE);
    Registration record =
        new Registration(
            worker, id, 1, RingSettings.DEFAULTS, Duration.ofSeconds(1), drain, List.of());
    return records.with(Map.of(Content.WORKERS + id, Optional.of(new Records.Item(record, 1, 0))));
  }
}
