package io.ringcache.operator.change;

import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetStatus;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Kubernetes replaces one pod at a time within a StatefulSet. This keeps it to one StatefulSet at a
 * time.
 */
public final class Rollout {
  private Rollout() {}

  /** Whether pods of an older template are left, or the newest pods are not all ready yet. */
  public static boolean isRolling(StatefulSet set) {
    StatefulSetStatus status = set.getStatus();
    return status == null
        || !Objects.equals(status.getObservedGeneration(), set.getMetadata().getGeneration())
        || !Objects.equals(status.getCurrentRevision(), status.getUpdateRevision())
        // A roll that is taken back halfway has equal revisions, and pods of a third.
        || Objects.requireNonNullElse(status.getUpdatedReplicas(), 0)
            < Objects.requireNonNullElse(status.getReplicas(), 0);
  }

  /**
   * The one StatefulSet that may take its new template now. One that is rolling already may, since
   * the new template may be what mends it.
   *
   * @param outdated the names of those whose template differs from the spec's, in the spec's order
   */
  public static Optional<String> next(List<String> outdated, Collection<StatefulSet> live) {
    List<String> rolling =
        live.stream().filter(Rollout::isRolling).map(set -> set.getMetadata().getName()).toList();
    return outdated.stream()
        .filter(name -> rolling.isEmpty() || rolling.contains(name))
        .findFirst();
  }
}
