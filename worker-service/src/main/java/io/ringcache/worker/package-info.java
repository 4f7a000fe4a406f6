/** Puts a worker together and runs it. */
@NullMarked
package io.ringcache.worker;

import org.jspecify.annotations.NullMarked;
