/** A worker's identity, and how it joins and leaves the ring. */
@NullMarked
package io.ringcache.lifecycle;

import org.jspecify.annotations.NullMarked;
