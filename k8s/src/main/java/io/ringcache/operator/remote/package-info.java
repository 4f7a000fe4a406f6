/** Calls to a running cluster: its coordinator and its managed etcd. */
@NullMarked
package io.ringcache.operator.remote;

import org.jspecify.annotations.NullMarked;
