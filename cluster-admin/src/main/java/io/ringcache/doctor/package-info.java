/** Finds what is wrong with a cluster, and how to mend it. */
@NullMarked
package io.ringcache.doctor;

import org.jspecify.annotations.NullMarked;
