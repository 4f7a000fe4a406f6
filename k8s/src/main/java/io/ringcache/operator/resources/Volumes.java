package io.ringcache.operator.resources;

import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import java.util.List;

/** The kinds of volume that the pods use. */
final class Volumes {
  private static final int OWNER_AND_GROUP_READ = 0440;

  private Volumes() {}

  static Volume scratch(String name) {
    return named(name).withNewEmptyDir().withMedium("Memory").endEmptyDir().build();
  }

  /** Only the named keys, so that a pod sees no more of a Secret than it needs. */
  static Volume secret(String name, String secret, List<String> keys) {
    return named(name)
        .withNewSecret()
        .withSecretName(secret)
        .withDefaultMode(OWNER_AND_GROUP_READ)
        .withItems(keys.stream().map(key -> new KeyToPath(key, null, key)).toList())
        .endSecret()
        .build();
  }

  static Volume configMap(String name, String configMap) {
    return named(name).withNewConfigMap().withName(configMap).endConfigMap().build();
  }

  static Volume createdHostPath(String name, String path) {
    return named(name).withNewHostPath(path, "DirectoryOrCreate").build();
  }

  static Volume existingHostPath(String name, String path) {
    return named(name).withNewHostPath(path, "Directory").build();
  }

  static Volume readOnlyClaim(String name, String claim) {
    return named(name).withNewPersistentVolumeClaim(claim, true).build();
  }

  private static VolumeBuilder named(String name) {
    return new VolumeBuilder().withName(name);
  }
}
