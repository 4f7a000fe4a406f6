/** The coordinator's wiring and metrics. */
@NullMarked
package io.ringcache.coordinator;

import org.jspecify.annotations.NullMarked;
