package io.ringcache.operator.resources;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The names and labels of one cluster's resources. */
public record Names(String cluster, String namespace) {
  public static final String WORKER = "worker";
  public static final String COORDINATOR = "coordinator";
  public static final String ETCD = "etcd";

  public static final String CLUSTER_LABEL = "ringcache.io/cluster";
  static final String GROUP_LABEL = "ringcache.io/group";
  private static final String COMPONENT_LABEL = "app.kubernetes.io/component";

  /** A component's name is also that of its headless Service. */
  public String of(String part) {
    return cluster + "-" + part;
  }

  public String workerSet(String group) {
    return group.isEmpty() ? of(WORKER) : of(WORKER) + "-" + group;
  }

  public String credentials() {
    return of("credentials");
  }

  public String s3() {
    return of("s3");
  }

  /** A pod's name in DNS. The search path adds the Kubernetes cluster's domain, whatever it is. */
  public String host(String component, String pod) {
    return pod + "." + of(component) + "." + namespace + ".svc";
  }

  /** The worker pod that registers this host, if it is one of this cluster's. */
  public Optional<String> workerPodAt(String host) {
    String domain = host(WORKER, "");
    return Optional.of(host)
        .filter(name -> name.endsWith(domain))
        .map(name -> name.substring(0, name.length() - domain.length()));
  }

  public Map<String, String> selector(String component) {
    return new TreeMap<>(Map.of(CLUSTER_LABEL, cluster, COMPONENT_LABEL, component));
  }

  Map<String, String> labels(String component) {
    Map<String, String> labels = selector(component);
    labels.put("app.kubernetes.io/name", "ringcache");
    labels.put("app.kubernetes.io/instance", cluster);
    return labels;
  }

  ObjectMeta metadata(String name, String component) {
    return new ObjectMetaBuilder()
        .withName(name)
        .withNamespace(namespace)
        .withLabels(labels(component))
        .build();
  }
}
