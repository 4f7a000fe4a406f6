/** Serves the stripes that this worker owns, and fetches the pages that it lacks. */
@NullMarked
package io.ringcache.fill;

import org.jspecify.annotations.NullMarked;
