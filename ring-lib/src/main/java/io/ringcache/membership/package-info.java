/** Who is in the cluster: records in etcd, leases, and the ring that follows from them. */
@NullMarked
package io.ringcache.membership;

import org.jspecify.annotations.NullMarked;
