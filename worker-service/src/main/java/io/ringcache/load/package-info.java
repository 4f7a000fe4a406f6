/** A worker's side of load and free jobs. */
@NullMarked
package io.ringcache.load;

import org.jspecify.annotations.NullMarked;
