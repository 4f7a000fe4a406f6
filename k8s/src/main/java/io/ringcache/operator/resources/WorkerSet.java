package io.ringcache.operator.resources;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.ringcache.config.ConfigException;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.config.Values;
import io.ringcache.operator.spec.ClusterSpec;
import io.ringcache.operator.spec.InvalidSpecException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The StatefulSet of one group of workers. */
public final class WorkerSet {
  private static final String CLAIM = "cache";
  private static final String VERSION = "ringcache.io/template";
  private static final String STATE = "/var/lib/ringcache/";
  private static final long SECONDS_TO_FINISH_READS = 60;

  private WorkerSet() {}

  /** The name that Kubernetes gives a worker pod's claim. */
  public static String claimOf(String pod) {
    return CLAIM + "-" + pod;
  }

  static StatefulSet of(Blueprint plan, ClusterSpec.Group group) {
    ClusterSpec.Worker worker = group.worker();
    Names names = plan.names();
    PodDraft draft = ServicePods.draft(plan, Names.WORKER, worker, Ports.WORKER_WEB);
    draft.groupLabels.put(Names.GROUP_LABEL, group.name());
    draft.port("s3", Ports.S3);
    draft.container.addToEnv(
        new EnvVar(
            Keys.WORKER_HOSTNAME.environmentName(),
            names.host(Names.WORKER, PodDraft.POD_NAME),
            null));
    draft.pod.withTerminationGracePeriodSeconds(
        plan.properties().settings().get(Keys.WORKER_STOP_DELAY).toSeconds()
            + SECONDS_TO_FINISH_READS);
    if (worker.onePerNode()) {
      draft.requireOwnNode();
    }
    addStorage(draft, worker);
    StatefulSet set = draft.toStatefulSet(names.workerSet(group.name()), worker.count());
    String template = new KubernetesSerialization().asJson(set.getSpec().getTemplate());
    String version = Hashing.sha256().hashString(template, UTF_8).toString().substring(0, 16);
    set.getMetadata().getAnnotations().put(VERSION, version);
    return set;
  }

  /** A digest of the pods' template as it was generated, before Kubernetes added its defaults. */
  public static String version(StatefulSet set) {
    return set.getMetadata().getAnnotations().getOrDefault(VERSION, "");
  }

  private static void addStorage(PodDraft draft, ClusterSpec.Worker worker) {
    ClusterSpec.PageStore store = worker.pagestore();
    Map<String, String> hostPaths = new LinkedHashMap<>();
    List<String> folders = new ArrayList<>();
    for (String path : worker.cacheHostPaths()) {
      String volume = CLAIM + "-" + folders.size();
      hostPaths.put(volume, path);
      folders.add(STATE + volume);
    }
    if (folders.isEmpty()) {
      folders.add(STATE + CLAIM);
    }
    long cacheBytes = firstSize(folders, store.size());
    if (hostPaths.isEmpty()) {
      long reserved =
          store.reservedSize().isEmpty() ? cacheBytes / 10 : Values.size(store.reservedSize());
      draft.mountClaim(CLAIM, cacheBytes + reserved, store.storageClass(), STATE + CLAIM);
    }
    draft.set(Keys.PAGE_STORE_DIRS.environmentName(), String.join(",", folders));
    draft.set(Keys.PAGE_STORE_SIZES.environmentName(), store.size());

    // Unless the user says otherwise, the identity lives and dies with the cache.
    String identityFolder = folders.getFirst();
    if (!worker.systemInfo().hostPath().isEmpty()) {
      hostPaths.put("system-info", worker.systemInfo().hostPath());
      identityFolder = STATE + "system-info";
    }
    draft.set(Keys.IDENTITY_FILE.environmentName(), identityFolder + "/worker_identity");

    hostPaths.forEach(
        (volume, path) -> draft.mount(Volumes.createdHostPath(volume, path), STATE + volume));
    if (worker.chownHostPaths() && !hostPaths.isEmpty()) {
      addChown(draft, List.copyOf(hostPaths.keySet()));
    }
  }

  /** Checks the sizes as a worker would. */
  private static long firstSize(List<String> folders, String sizes) {
    try {
      return Settings.of(
              Map.of(
                  Keys.PAGE_STORE_DIRS.fullName(),
                  String.join(",", folders),
                  Keys.PAGE_STORE_SIZES.fullName(),
                  sizes))
          .get(Keys.PAGE_STORE_SIZES)
          .getFirst();
    } catch (ConfigException e) {
      throw new InvalidSpecException(
          "pagestore.size is %s. Give one size from 1Mi to 1Pi, or one for each host path."
              .formatted(Values.quote(sizes)),
          e);
    }
  }

  /** The kubelet makes host paths as root, and does not apply fsGroup to them. */
  private static void addChown(PodDraft draft, List<String> volumes) {
    ContainerBuilder chown =
        new ContainerBuilder()
            .withName("chown")
            .withImage(draft.container.getImage())
            .withImagePullPolicy(draft.container.getImagePullPolicy())
            .withResources(draft.container.buildResources())
            .withCommand("chown", PodDraft.USER + ":" + PodDraft.USER)
            .withSecurityContext(
                PodDraft.confined()
                    .withRunAsUser(0L)
                    .withRunAsNonRoot(false)
                    .editCapabilities()
                    .withAdd("CHOWN")
                    .endCapabilities()
                    .build());
    for (String volume : volumes) {
      chown
          .addToArgs(STATE + volume)
          .addToVolumeMounts(PodDraft.mountOf(volume, STATE + volume).build());
    }
    draft.pod.withInitContainers(chown.build());
  }
}
