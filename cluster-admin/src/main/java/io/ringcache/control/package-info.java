/** Control calls to workers, over gRPC. */
@NullMarked
package io.ringcache.control;

import org.jspecify.annotations.NullMarked;
