package io.ringcache.operator.resources;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodAffinityTermBuilder;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import io.ringcache.operator.spec.ClusterSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A StatefulSet being put together. It starts as a pod of one container with no privileges. */
final class PodDraft {
  static final long USER = 1000;

  /** Kubernetes replaces this with the pod's name, in arguments and in later variables. */
  static final String POD_NAME = "$(POD_NAME)";

  private static final long GIB = 1L << 30;

  final ContainerBuilder container;
  final PodSpecBuilder pod;
  final Map<String, String> groupLabels = new TreeMap<>();
  final Map<String, String> annotations = new TreeMap<>();
  private final Names names;
  private final String component;
  private final List<PersistentVolumeClaim> claims = new ArrayList<>();

  PodDraft(Names names, String component, ClusterSpec spec, ClusterSpec.Scheduled scheduled) {
    this.names = names;
    this.component = component;
    container =
        new ContainerBuilder()
            .withName(component)
            .withImagePullPolicy(spec.imagePullPolicy())
            .withResources(scheduled.resources())
            .withSecurityContext(confined().build())
            .addToEnv(
                new EnvVarBuilder()
                    .withName("POD_NAME")
                    .withNewValueFrom()
                    .withNewFieldRef("v1", "metadata.name")
                    .endValueFrom()
                    .build());
    pod =
        new PodSpecBuilder()
            .withNodeSelector(new TreeMap<>(scheduled.nodeSelector()))
            .withTolerations(scheduled.tolerations())
            .withImagePullSecrets(
                spec.imagePullSecrets().stream().map(LocalObjectReference::new).toList())
            .withAutomountServiceAccountToken(false)
            // A Service named ringcache-... would add variables that read as properties.
            .withEnableServiceLinks(false)
            .withAffinity(
                new AffinityBuilder()
                    .withNewPodAntiAffinity()
                    .addNewPreferredDuringSchedulingIgnoredDuringExecution()
                    .withWeight(100)
                    .withPodAffinityTerm(sameNodeAsSibling())
                    .endPreferredDuringSchedulingIgnoredDuringExecution()
                    .endPodAntiAffinity()
                    .build())
            .withNewSecurityContext()
            .withRunAsNonRoot(true)
            .withRunAsUser(USER)
            .withRunAsGroup(USER)
            .withFsGroup(USER)
            .withFsGroupChangePolicy("OnRootMismatch")
            .withNewSeccompProfile()
            .withType("RuntimeDefault")
            .endSeccompProfile()
            .endSecurityContext();
  }

  static SecurityContextBuilder confined() {
    return new SecurityContextBuilder()
        .withReadOnlyRootFilesystem(true)
        .withAllowPrivilegeEscalation(false)
        .withNewCapabilities()
        .withDrop("ALL")
        .endCapabilities();
  }

  /** Makes the preference for separate nodes a rule. */
  void requireOwnNode() {
    Affinity affinity =
        new AffinityBuilder()
            .withNewPodAntiAffinity()
            .withRequiredDuringSchedulingIgnoredDuringExecution(sameNodeAsSibling())
            .endPodAntiAffinity()
            .build();
    pod.withAffinity(affinity);
  }

  private PodAffinityTerm sameNodeAsSibling() {
    return new PodAffinityTermBuilder()
        .withTopologyKey("kubernetes.io/hostname")
        .withLabelSelector(matching(names.selector(component)))
        .build();
  }

  static LabelSelector matching(Map<String, String> labels) {
    return new LabelSelector(List.of(), labels);
  }

  void port(String name, int number) {
    container.addNewPort().withName(name).withContainerPort(number).withProtocol("TCP").endPort();
  }

  /** Sets a variable to exactly this text: Kubernetes would expand a {@code $(NAME)} in it. */
  void set(String variable, String text) {
    container.addToEnv(new EnvVar(variable, text.replace("$", "$$"), null));
  }

  void setFromSecret(String variable, String secret, String key) {
    container.addToEnv(
        new EnvVarBuilder()
            .withName(variable)
            .withNewValueFrom()
            .withNewSecretKeyRef(key, secret, null)
            .endValueFrom()
            .build());
  }

  void mount(Volume volume, String path) {
    pod.addToVolumes(volume);
    container.addToVolumeMounts(mountOf(volume.getName(), path).build());
  }

  void mountReadOnly(Volume volume, String path) {
    pod.addToVolumes(volume);
    container.addToVolumeMounts(mountOf(volume.getName(), path).withReadOnly(true).build());
  }

  static VolumeMountBuilder mountOf(String volume, String path) {
    return new VolumeMountBuilder().withName(volume).withMountPath(path);
  }

  /** Gives each pod a claim of its own, of this size rounded up to whole GiB. */
  void mountClaim(String name, long bytes, @Nullable String storageClass, String path) {
    long gibibytes = Math.ceilDiv(bytes, GIB);
    // In the spelling that the API server stores.
    String size = gibibytes % 1024 == 0 ? gibibytes / 1024 + "Ti" : gibibytes + "Gi";
    claims.add(
        new PersistentVolumeClaimBuilder()
            .withNewMetadata()
            .withName(name)
            .endMetadata()
            .withNewSpec()
            .withAccessModes("ReadWriteOnce")
            .withStorageClassName(storageClass)
            .withNewResources()
            .addToRequests("storage", new Quantity(size))
            .endResources()
            .endSpec()
            .build());
    container.addToVolumeMounts(mountOf(name, path).build());
  }

  StatefulSet toStatefulSet(String name, int replicas) {
    return new StatefulSetBuilder()
        .withMetadata(names.metadata(name, component))
        .withNewSpec()
        .withReplicas(replicas)
        .withServiceName(names.of(component))
        .withPodManagementPolicy("Parallel")
        .withMinReadySeconds(5)
        .withNewSelector()
        .addToMatchLabels(names.selector(component))
        .addToMatchLabels(groupLabels)
        .endSelector()
        .withVolumeClaimTemplates(claims)
        // A slip of `kubectl scale` must not erase etcd. A worker's claim holds only a cache.
        .withNewPersistentVolumeClaimRetentionPolicy(
            "Delete", component.equals(Names.WORKER) ? "Delete" : "Retain")
        .withNewTemplate()
        .withNewMetadata()
        .addToLabels(names.labels(component))
        .addToLabels(groupLabels)
        .withAnnotations(annotations)
        .endMetadata()
        .withSpec(pod.withContainers(container.build()).build())
        .endTemplate()
        .endSpec()
        .build();
  }
}
