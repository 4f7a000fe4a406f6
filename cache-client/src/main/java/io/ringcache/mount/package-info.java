/** Mounts: the names under which the cache serves each UFS. */
@NullMarked
package io.ringcache.mount;

import org.jspecify.annotations.NullMarked;
