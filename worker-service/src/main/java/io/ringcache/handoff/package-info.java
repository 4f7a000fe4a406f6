/** Hands the pages that this worker holds and does not own to their owners. See docs/handoff.md. */
@NullMarked
package io.ringcache.handoff;

import org.jspecify.annotations.NullMarked;
