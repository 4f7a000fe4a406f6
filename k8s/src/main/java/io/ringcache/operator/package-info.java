/** The operator's loop: it reads Kubernetes and the cluster, and carries out what the plans say. */
@NullMarked
package io.ringcache.operator;

import org.jspecify.annotations.NullMarked;
