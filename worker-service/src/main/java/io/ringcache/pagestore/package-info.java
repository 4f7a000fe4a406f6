/** Pages on local disks: bounded, checksummed, and intact across restarts. */
@NullMarked
package io.ringcache.pagestore;

import org.jspecify.annotations.NullMarked;
