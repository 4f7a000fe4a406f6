package io.ringcache.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.ringcache.operator.resources.Names;
import io.ringcache.operator.spec.ClusterStatus;
import io.ringcache.operator.spec.InvalidSpecException;
import io.ringcache.operator.spec.RingCacheCluster;
import io.ringcache.operator.spec.Specs;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Runs a {@link Pass} at each change, and on a timer, since the ring sends Kubernetes no events.
 */
@ControllerConfiguration(name = "ringcache-operator")
public class ClusterReconciler implements Reconciler<RingCacheCluster> {
  private static final Duration WHEN_BUSY = Duration.ofSeconds(2);
  private static final Duration WHEN_SETTLED = Duration.ofSeconds(15);
  private static final int UNPROCESSABLE = 422;

  @Override
  public List<EventSource<?, RingCacheCluster>> prepareEventSources(
      EventSourceContext<RingCacheCluster> context) {
    return List.of(
        changesOf(StatefulSet.class, context),
        changesOf(Service.class, context),
        changesOf(Pod.class, context));
  }

  private static <T extends HasMetadata> EventSource<T, RingCacheCluster> changesOf(
      Class<T> type, EventSourceContext<RingCacheCluster> context) {
    return new InformerEventSource<>(
        InformerEventSourceConfiguration.from(type, RingCacheCluster.class)
            .withNamespacesInheritedFromController()
            .withLabelSelector(Names.CLUSTER_LABEL)
            .withSecondaryToPrimaryMapper(
                (T resource) ->
                    Set.of(
                        new ResourceID(
                            resource.getMetadata().getLabels().get(Names.CLUSTER_LABEL),
                            resource.getMetadata().getNamespace())))
            .build(),
        context);
  }

  @Override
  public UpdateControl<RingCacheCluster> reconcile(
      RingCacheCluster cached, Context<RingCacheCluster> context) {
    // The cache may lack the last pass's status, or hold a cluster that has just been deleted.
    RingCacheCluster cluster = context.getClient().resource(cached).get();
    if (cluster == null || cluster.isMarkedForDeletion()) {
      return UpdateControl.noUpdate();
    }
    ClusterStatus before = Objects.requireNonNullElse(cluster.getStatus(), ClusterStatus.NONE);
    StatusDraft status =
        new StatusDraft(before, cluster.getMetadata().getGeneration(), Instant.now());
    try {
      new Pass(new Owned(cluster, context), Specs.read(cluster.getSpec()), status).run();
    } catch (InvalidSpecException e) {
      status.refuse("InvalidSpec", String.valueOf(e.getMessage()));
    } catch (KubernetesClientException e) {
      if (e.getCode() != UNPROCESSABLE && e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
        throw e;
      }
      status.refuse("RefusedByKubernetes", e.getStatus().getMessage());
    }
    return update(cluster, before, status.build())
        .rescheduleAfter(status.changesSoon() ? WHEN_BUSY : WHEN_SETTLED);
  }

  private static UpdateControl<RingCacheCluster> update(
      RingCacheCluster cluster, ClusterStatus before, ClusterStatus after) {
    if (after.equals(before)) {
      return UpdateControl.noUpdate();
    }
    RingCacheCluster patch = new RingCacheCluster();
    patch.setMetadata(
        new ObjectMetaBuilder()
            .withName(cluster.getMetadata().getName())
            .withNamespace(cluster.getMetadata().getNamespace())
            .build());
    patch.setStatus(after);
    return UpdateControl.patchStatus(patch);
  }
}
