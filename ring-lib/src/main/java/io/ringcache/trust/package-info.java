/** The cluster secret, and who may reach a service. */
@NullMarked
package io.ringcache.trust;

import org.jspecify.annotations.NullMarked;
