package io.ringcache.operator.change;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;

class RolloutTest {
  @Test
  void groupsTakeTurns() {
    assertThat(Rollout.next(List.of("a", "b"), List.of(settled("a"), settled("b")))).hasValue("a");
    assertThat(Rollout.next(List.of("b"), List.of(set("a", 1, "old"), settled("b")))).isEmpty();
    assertThat(Rollout.next(List.of("b"), List.of(set("a", 2, "old"), settled("b")))).isEmpty();
    assertThat(Rollout.next(List.of("b"), List.of(settled("a"), settled("b")))).hasValue("b");
  }

  @Test
  void aGroupThatIsStuckTakesTheNextTemplateFirst() {
    assertThat(Rollout.next(List.of("a", "b"), List.of(settled("a"), set("b", 2, "old"))))
        .hasValue("b");
  }

  @Test
  void aRollbackLastsUntilEveryPodHasGoneBack() {
    StatefulSet set = settled("a");
    set.getStatus().setReplicas(3);
    set.getStatus().setUpdatedReplicas(1);
    assertThat(Rollout.next(List.of("b"), List.of(set, settled("b")))).isEmpty();
    set.getStatus().setUpdatedReplicas(3);
    assertThat(Rollout.next(List.of("b"), List.of(set, settled("b")))).hasValue("b");
  }

  private static StatefulSet settled(String name) {
    return set(name, 2, "new");
  }

  private static StatefulSet set(String name, long observedGeneration, String currentRevision) {
    return new StatefulSetBuilder()
        .withNewMetadata()
        .withName(name)
        .withGeneration(2L)
        .endMetadata()
        .withNewStatus()
        .withObservedGeneration(observedGeneration)
        .withCurrentRevision(currentRevision)
        .withUpdateRevision(observedGeneration == 2 ? "new" : "old")
        .endStatus()
        .build();
  }
}
