package io.ringcache.operator.spec;

import io.fabric8.kubernetes.api.model.AnyType;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** The spec stays raw here, so that one that cannot be read fails its own cluster and no other. */
@Group("ringcache.io")
@Version("v1alpha1")
public class RingCacheCluster extends CustomResource<AnyType, ClusterStatus> implements Namespaced {
  private static final long serialVersionUID = 1;
}
