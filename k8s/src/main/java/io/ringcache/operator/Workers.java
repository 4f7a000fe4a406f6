package io.ringcache.operator;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.ringcache.operator.change.FixedSettings;
import io.ringcache.operator.change.Fleet;
import io.ringcache.operator.change.Rollout;
import io.ringcache.operator.resources.Names;
import io.ringcache.operator.resources.WorkerSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The workers' StatefulSets and pods, as they stand at the start of a pass. */
final class Workers {
  private static final String REPLACE = "ringcache.io/replace";

  private final Owned owned;
  private final List<StatefulSet> wanted;
  private final Map<String, StatefulSet> live;
  private final Map<String, Pod> pods;

  /** Refuses a spec that the running workers cannot follow. */
  Workers(Owned owned, List<StatefulSet> wanted) {
    this.owned = owned;
    this.wanted = wanted;
    live = byName(owned.sets(Names.WORKER));
    pods = byName(owned.pods(Names.WORKER));
    pods.values().removeIf(Pod::isMarkedForDeletion);
    for (StatefulSet set : wanted) {
      owned.find(set).ifPresent(existing -> FixedSettings.checkClaims(existing, set));
    }
    live.values().forEach(existing -> FixedSettings.checkProperties(existing, wanted.getFirst()));
  }

  Fleet fleet() {
    Set<String> toReplace =
        pods.values().stream()
            .filter(pod -> "true".equals(pod.getMetadata().getAnnotations().get(REPLACE)))
            .map(Workers::name)
            .collect(toSet());
    return new Fleet(counts(wanted), counts(live.values()), toReplace);
  }

  /**
   * Moves the StatefulSets toward the spec.
   *
   * @param mayShrink whether the surplus workers have handed over their caches
   * @param mayRoll false during a drain, which a restart of a giver or a receiver would set back
   * @return the names of the StatefulSets that have pods of an older template
   */
  List<String> converge(boolean mayShrink, boolean mayRoll) {
    List<String> outdated = wanted.stream().filter(this::isOutdated).map(Workers::name).toList();
    Optional<String> turn = mayRoll ? Rollout.next(outdated, live.values()) : Optional.empty();
    List<String> unfinished = new ArrayList<>();
    for (StatefulSet set : wanted) {
      Optional<StatefulSet> existing = Optional.ofNullable(live.get(name(set)));
      int now = existing.map(Workers::replicas).orElse(0);
      int count = mayShrink ? replicas(set) : Math.max(now, replicas(set));
      if (!outdated.contains(name(set)) || turn.equals(Optional.of(name(set)))) {
        owned.apply(set.edit().editSpec().withReplicas(count).endSpec().build(), existing);
      } else if (count != now) {
        scale(set, count);
      }
      if (outdated.contains(name(set)) || existing.filter(Rollout::isRolling).isPresent()) {
        unfinished.add(name(set));
      }
    }
    if (mayShrink) {
      Set<String> kept = counts(wanted).keySet();
      live.values().stream().filter(set -> !kept.contains(name(set))).forEach(owned::delete);
    }
    return unfinished;
  }

  private boolean isOutdated(StatefulSet set) {
    StatefulSet existing = live.get(name(set));
    return existing != null && !WorkerSet.version(set).equals(WorkerSet.version(existing));
  }

  /** Changes the count of a StatefulSet whose new template must wait. */
  private void scale(StatefulSet set, int count) {
    owned.log("Scaling %s to %d".formatted(name(set), count));
    owned
        .client()
        .resource(set)
        .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\":{\"replicas\":" + count + "}}");
  }

  /**
   * Deletes a drained pod, and the claim that may tie it to its node. Kubernetes makes new ones.
   */
  void replace(String pod) {
    owned
        .client()
        .persistentVolumeClaims()
        .inNamespace(owned.names().namespace())
        .withName(WorkerSet.claimOf(pod))
        .delete();
    Optional.ofNullable(pods.get(pod)).ifPresent(owned::delete);
  }

  private static Map<String, Integer> counts(Collection<StatefulSet> sets) {
    return sets.stream().collect(toMap(Workers::name, Workers::replicas));
  }

  private static int replicas(StatefulSet set) {
    return set.getSpec().getReplicas();
  }

  private static <T extends HasMetadata> Map<String, T> byName(List<T> resources) {
    return resources.stream().collect(toMap(Workers::name, resource -> resource));
  }

  private static String name(HasMetadata resource) {
    return resource.getMetadata().getName();
  }
}
