/** The RingCacheCluster resource, and its spec once defaults are filled in and it is checked. */
@NullMarked
package io.ringcache.operator.spec;

import org.jspecify.annotations.NullMarked;
