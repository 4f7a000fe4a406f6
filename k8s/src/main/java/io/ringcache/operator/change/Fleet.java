package io.ringcache.operator.change;

import static java.util.stream.Collectors.toCollection;

import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * The worker pods, as the spec wants them and as Kubernetes has them.
 *
 * @param wanted the spec's count for each StatefulSet
 * @param replicas the count that each existing StatefulSet has now
 * @param toReplace the pods that the user has asked to have replaced
 */
public record Fleet(
    Map<String, Integer> wanted, Map<String, Integer> replicas, Set<String> toReplace) {

  Set<String> wantedPods() {
    return podsOf(wanted);
  }

  /** The pods that lowering the counts would remove. */
  public Set<String> surplus() {
    Set<String> pods = podsOf(replicas);
    pods.removeAll(wantedPods());
    return pods;
  }

  private static Set<String> podsOf(Map<String, Integer> counts) {
    return counts.entrySet().stream()
        .flatMap(set -> IntStream.range(0, set.getValue()).mapToObj(i -> set.getKey() + "-" + i))
        .collect(toCollection(TreeSet::new));
  }
}
