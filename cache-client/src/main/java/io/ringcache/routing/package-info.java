/** Splits a read into stripes and takes each from its owner, or from a fallback. */
@NullMarked
package io.ringcache.routing;

import org.jspecify.annotations.NullMarked;
