/** The consistent hash ring, as a pure value. */
@NullMarked
package io.ringcache.ring;

import org.jspecify.annotations.NullMarked;
