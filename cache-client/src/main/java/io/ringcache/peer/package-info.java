/** Reads from a worker over HTTP, and notices when it is down. */
@NullMarked
package io.ringcache.peer;

import org.jspecify.annotations.NullMarked;
