package io.ringcache.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.SSABasedGenericKubernetesResourceMatcher;
import io.ringcache.operator.resources.Names;
import io.ringcache.operator.spec.InvalidSpecException;
import io.ringcache.operator.spec.RingCacheCluster;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One cluster's resources in Kubernetes.
 *
 * <p>Reads go to the API server, not to the informers' caches: a count that is a moment old could
 * undo a scale-down that was just made.
 */
final class Owned {
  private static final Logger LOG = LoggerFactory.getLogger(Owned.class);

  private final RingCacheCluster cluster;
  private final Context<RingCacheCluster> context;
  private final Names names;

  Owned(RingCacheCluster cluster, Context<RingCacheCluster> context) {
    this.cluster = cluster;
    this.context = context;
    names = new Names(cluster.getMetadata().getName(), cluster.getMetadata().getNamespace());
  }

  Names names() {
    return names;
  }

  KubernetesClient client() {
    return context.getClient();
  }

  List<Pod> pods(String component) {
    return list(Pod.class, component);
  }

  List<StatefulSet> sets(String component) {
    return list(StatefulSet.class, component).stream()
        .filter(set -> set.hasOwnerReferenceFor(cluster))
        .toList();
  }

  private <T extends HasMetadata> List<T> list(Class<T> type, String component) {
    return client()
        .resources(type)
        .inNamespace(names.namespace())
        .withLabels(names.selector(component))
        .list()
        .getItems();
  }

  /**
   * The resource that has the wanted one's kind and name.
   *
   * @throws InvalidSpecException if it is someone else's, which would be deleted with the cluster
   */
  <T extends HasMetadata> Optional<T> find(T wanted) {
    Optional<T> live = Optional.ofNullable(client().resource(wanted).get());
    if (live.isPresent() && !live.get().hasOwnerReferenceFor(cluster)) {
      throw new InvalidSpecException(
          "The %s exists and is not this cluster's. Delete it, or rename the cluster."
              .formatted(describe(wanted)));
    }
    return live;
  }

  /** Writes only if a field that the operator sets is missing or different. */
  void apply(HasMetadata wanted, Optional<? extends HasMetadata> live) {
    adopt(wanted);
    if (live.isPresent()
        && SSABasedGenericKubernetesResourceMatcher.<HasMetadata>getInstance()
            .matches(live.get(), wanted, context)) {
      return;
    }
    log((live.isEmpty() ? "Creating the " : "Updating the ") + describe(wanted));
    client()
        .resource(wanted)
        .fieldManager(context.getControllerConfiguration().fieldManager())
        .forceConflicts()
        .serverSideApply();
  }

  void create(HasMetadata resource) {
    adopt(resource);
    log("Creating the " + describe(resource));
    client().resource(resource).create();
  }

  void delete(HasMetadata resource) {
    log("Deleting the " + describe(resource));
    client().resource(resource).delete();
  }

  // Kubernetes' collector deletes what a cluster owns, so the operator needs no finalizer.
  private void adopt(HasMetadata resource) {
    resource
        .getMetadata()
        .setOwnerReferences(
            List.of(
                new OwnerReferenceBuilder()
                    .withApiVersion(cluster.getApiVersion())
                    .withKind(cluster.getKind())
                    .withName(names.cluster())
                    .withUid(cluster.getMetadata().getUid())
                    .withController(true)
                    .build()));
  }

  void log(String event) {
    LOG.info("{}/{}: {}", names.namespace(), names.cluster(), event);
  }

  private static String describe(HasMetadata resource) {
    return resource.getKind() + " " + resource.getMetadata().getName();
  }
}
