/** The Kubernetes resources of a cluster, as pure functions of its spec. */
@NullMarked
package io.ringcache.operator.resources;

import org.jspecify.annotations.NullMarked;
