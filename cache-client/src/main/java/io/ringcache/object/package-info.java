/** Objects, their versions and their byte ranges, as plain values. */
@NullMarked
package io.ringcache.object;

import org.jspecify.annotations.NullMarked;
