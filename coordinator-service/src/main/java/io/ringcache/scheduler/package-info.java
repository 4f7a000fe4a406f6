/** Runs the jobs in etcd, while this coordinator leads. */
@NullMarked
package io.ringcache.scheduler;

import org.jspecify.annotations.NullMarked;
