package io.ringcache.operator.change;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimSpec;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.ringcache.config.Key;
import io.ringcache.config.Keys;
import io.ringcache.config.Values;
import io.ringcache.operator.spec.InvalidSpecException;
import java.util.List;
import java.util.Objects;

/** Refuses the changes that a running cluster cannot follow, before anything is written. */
public final class FixedSettings {
  private FixedSettings() {}

  public static void checkClaims(StatefulSet live, StatefulSet wanted) {
    String name = live.getMetadata().getName();
    if (!claims(live).equals(claims(wanted))) {
      throw new InvalidSpecException(
          ("%s has the claims %s, which Kubernetes cannot change to %s. Undo the change. To move"
                  + " workers to other volumes, replace their group by one with a new name.")
              .formatted(name, claims(live), claims(wanted)));
    }
  }

  /** The two may be of different groups, since all workers have the same properties. */
  public static void checkProperties(StatefulSet live, StatefulSet wanted) {
    if (Values.size(value(live, Keys.PAGE_SIZE)) != Values.size(value(wanted, Keys.PAGE_SIZE))) {
      throw fixed(Keys.PAGE_SIZE.fullName(), value(live, Keys.PAGE_SIZE));
    }
    if (!value(live, Keys.CLUSTER_NAME).equals(value(wanted, Keys.CLUSTER_NAME))) {
      throw fixed(Keys.CLUSTER_NAME.fullName(), value(live, Keys.CLUSTER_NAME));
    }
  }

  private static InvalidSpecException fixed(String what, String value) {
    return new InvalidSpecException(
        "spec.properties: %s is fixed when a cluster is created. Set it back to %s."
            .formatted(what, value));
  }

  private static List<String> claims(StatefulSet set) {
    return set.getSpec().getVolumeClaimTemplates().stream()
        .map(claim -> describe(claim.getSpec()))
        .toList();
  }

  private static String describe(PersistentVolumeClaimSpec claim) {
    return claim.getResources().getRequests().get("storage")
        + " of class '"
        + Objects.toString(claim.getStorageClassName(), "(default)")
        + "'";
  }

  private static String value(StatefulSet set, Key<?> key) {
    return set.getSpec().getTemplate().getSpec().getContainers().getFirst().getEnv().stream()
        .filter(variable -> variable.getName().equals(key.environmentName()))
        .map(EnvVar::getValue)
        .filter(Objects::nonNull)
        .map(String::strip)
        .findAny()
        .orElse(key.defaultText());
  }
}
