package io.ringcache.operator.resources;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import io.ringcache.config.Keys;
import io.ringcache.operator.spec.ClusterSpec;
import io.ringcache.operator.spec.InvalidSpecException;
import java.util.ArrayList;
import java.util.List;

/**
 * Every resource of a cluster but its Secrets. The operator applies these, and the plain manifests
 * are the same ones, printed. Each call builds new objects.
 *
 * @param secretsVersion changes when the pods must restart to read their Secrets; may be empty
 */
public record Blueprint(
    Names names, ClusterSpec spec, UserProperties properties, String secretsVersion) {
  private static final String CONF_FOLDER = "/etc/ringcache/conf";

  /**
   * Checks the spec.
   *
   * @throws InvalidSpecException if the services would refuse the spec's properties or sizes
   */
  public static Blueprint of(Names names, ClusterSpec spec) {
    Blueprint plan = new Blueprint(names, spec, UserProperties.of(spec.properties(), names), "");
    var unused = plan.workerSets();
    return plan;
  }

  public Blueprint withSecretsVersion(String version) {
    return new Blueprint(names, spec, properties, version);
  }

  public List<StatefulSet> workerSets() {
    return spec.workerGroups().stream().map(group -> WorkerSet.of(this, group)).toList();
  }

  /** All but the workers' StatefulSets, which cannot simply be applied. */
  public List<HasMetadata> support() {
    List<HasMetadata> all = new ArrayList<>();
    if (spec.etcd().managed()) {
      all.add(
          headless(Names.ETCD, port("client", Ports.ETCD_CLIENT), port("peer", Ports.ETCD_PEER)));
      all.add(EtcdSet.peerPolicy(names));
      all.add(budget(Names.ETCD));
      all.add(EtcdSet.of(names, spec));
    }
    all.add(headless(Names.COORDINATOR, port(ServicePods.WEB_PORT, Ports.COORDINATOR)));
    all.add(budget(Names.COORDINATOR));
    all.add(coordinatorConf());
    all.add(coordinatorSet());
    all.add(
        headless(Names.WORKER, port("s3", Ports.S3), port(ServicePods.WEB_PORT, Ports.WORKER_WEB)));
    all.add(budget(Names.WORKER));
    all.add(s3Service());
    return all;
  }

  private StatefulSet coordinatorSet() {
    String name = names.of(Names.COORDINATOR);
    PodDraft draft =
        ServicePods.draft(this, Names.COORDINATOR, spec.coordinator(), Ports.COORDINATOR);
    draft.mountReadOnly(Volumes.configMap("conf", name), CONF_FOLDER);
    draft.set("RINGCACHE_CONF_DIR", CONF_FOLDER);
    return draft.toStatefulSet(name, spec.coordinator().count());
  }

  /** Not in the pod's template, so that scaling the workers does not restart the coordinator. */
  private ConfigMap coordinatorConf() {
    return new ConfigMapBuilder()
        .withMetadata(names.metadata(names.of(Names.COORDINATOR), Names.COORDINATOR))
        .addToData(
            "ringcache-site.properties", Keys.EXPECTED_WORKERS + "=" + spec.workerCount() + "\n")
        .build();
  }

  /** Unready pods keep their names: a draining worker is unready, and so is a forming etcd. */
  private Service headless(String component, ServicePort... ports) {
    return service(names.of(component), component, ports)
        .editSpec()
        .withClusterIP("None")
        .withPublishNotReadyAddresses(true)
        .endSpec()
        .build();
  }

  private Service s3Service() {
    return service(names.s3(), Names.WORKER, port("s3", Ports.S3))
        .editSpec()
        .withType(spec.s3().serviceType())
        .withTrafficDistribution(spec.s3().preferSameNode() ? "PreferSameNode" : null)
        .endSpec()
        .build();
  }

  private ServiceBuilder service(String name, String component, ServicePort... ports) {
    return new ServiceBuilder()
        .withMetadata(names.metadata(name, component))
        .withNewSpec()
        .withSelector(names.selector(component))
        .withPorts(ports)
        .endSpec();
  }

  private static ServicePort port(String name, int number) {
    return new ServicePortBuilder().withName(name).withPort(number).withProtocol("TCP").build();
  }

  private PodDisruptionBudget budget(String component) {
    return new PodDisruptionBudgetBuilder()
        .withMetadata(names.metadata(names.of(component), component))
        .withNewSpec()
        .withMaxUnavailable(new IntOrString(1))
        .withSelector(PodDraft.matching(names.selector(component)))
        .endSpec()
        .build();
  }
}
