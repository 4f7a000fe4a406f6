/** Operations on a cluster. Each returns a report, for the CLI and the REST API alike. */
@NullMarked
package io.ringcache.admin;

import org.jspecify.annotations.NullMarked;
