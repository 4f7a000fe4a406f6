/** What both services need from Quarkus: start, stop, probes, ring metrics and access. */
@NullMarked
package io.ringcache.runtime;

import org.jspecify.annotations.NullMarked;
