/** The Java client. Start at {@link io.ringcache.client.CacheClient}. */
@NullMarked
package io.ringcache.client;

import org.jspecify.annotations.NullMarked;
