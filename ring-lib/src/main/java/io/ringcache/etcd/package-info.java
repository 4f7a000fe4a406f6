/** A small blocking client for one cluster's keys in etcd. The only user of jetcd. */
@NullMarked
package io.ringcache.etcd;

import org.jspecify.annotations.NullMarked;
