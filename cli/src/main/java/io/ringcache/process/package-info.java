/** Starts, watches and stops the processes behind {@code local} and {@code process}. */
@NullMarked
package io.ringcache.process;

import org.jspecify.annotations.NullMarked;
