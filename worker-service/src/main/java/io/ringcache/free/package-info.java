/** Carries out the cluster's frees on this worker. */
@NullMarked
package io.ringcache.free;

import org.jspecify.annotations.NullMarked;
