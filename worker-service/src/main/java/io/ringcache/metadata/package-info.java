/** What a worker knows of objects' current versions, and for how long. */
@NullMarked
package io.ringcache.metadata;

import org.jspecify.annotations.NullMarked;
