package io.ringcache.operator.spec;

import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Toleration;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A spec with its defaults. The CRD describes each field. An empty text means "not set".
 *
 * @param workerGroups never empty: without groups, {@code worker} is the one group, with no name
 */
@RegisterForReflection
public record ClusterSpec(
    String image,
    String imageTag,
    String imagePullPolicy,
    List<String> imagePullSecrets,
    String serviceAccountName,
    Map<String, String> properties,
    Coordinator coordinator,
    Worker worker,
    List<Group> workerGroups,
    Drain drain,
    S3 s3,
    Tls tls,
    List<Mount> mounts,
    Etcd etcd) {

  /** What a component's pods ask of the scheduler. */
  public interface Scheduled {
    ResourceRequirements resources();

    Map<String, String> nodeSelector();

    List<Toleration> tolerations();
  }

  public record Coordinator(
      int count,
      ResourceRequirements resources,
      Map<String, String> nodeSelector,
      List<Toleration> tolerations)
      implements Scheduled {}

  public record Worker(
      int count,
      ResourceRequirements resources,
      Map<String, String> nodeSelector,
      List<Toleration> tolerations,
      boolean onePerNode,
      boolean chownHostPaths,
      boolean useExternalId,
      SystemInfo systemInfo,
      PageStore pagestore)
      implements Scheduled {
    private static final String ALLUXIO_HOST_PATH = "/mnt/alluxio/pagestore";

    /** The node's folders that hold the cache, or none if a claim holds it. */
    public List<String> cacheHostPaths() {
      if (pagestore.type().equals("persistentVolumeClaim")) {
        return List.of();
      }
      if (!pagestore.hostPath().isEmpty()) {
        return Arrays.stream(pagestore.hostPath().split(",", -1)).map(String::strip).toList();
      }
      return pagestore.type().isEmpty() && systemInfo.hostPath().isEmpty()
          ? List.of()
          : List.of(ALLUXIO_HOST_PATH);
    }
  }

  public record SystemInfo(String hostPath) {}

  public record PageStore(
      String type,
      String hostPath,
      String size,
      String reservedSize,
      @Nullable String storageClass) {}

  public record Group(String name, Worker worker) {}

  public record Drain(long timeoutSeconds, long offlineTimeoutSeconds) {}

  public record S3(
      boolean anonymous, String keysSecretName, String serviceType, boolean preferSameNode) {}

  public record Tls(String secretName) {
    public boolean enabled() {
      return !secretName.isEmpty();
    }
  }

  public record Mount(
      String path,
      String ufsUri,
      Map<String, String> options,
      boolean immutable,
      String secretName,
      String claimName,
      String hostPath) {
    public String name() {
      return path.replace("/", "");
    }

    public boolean hasVolume() {
      return !claimName.isEmpty() || !hostPath.isEmpty();
    }
  }

  public record Etcd(
      int replicaCount,
      boolean auth,
      String image,
      String size,
      @Nullable String storageClass,
      ResourceRequirements resources,
      Map<String, String> nodeSelector,
      List<Toleration> tolerations,
      ExternalEtcd external)
      implements Scheduled {
    public boolean managed() {
      return external.endpoints().isEmpty();
    }

    public boolean managedWithAuth() {
      return managed() && auth;
    }
  }

  public record ExternalEtcd(
      List<String> endpoints, String secretName, String tlsSecretName, boolean clientCertificate) {}

  public int workerCount() {
    return workerGroups.stream().mapToInt(group -> group.worker().count()).sum();
  }
}
