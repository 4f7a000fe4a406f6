package io.ringcache.membership;

import java.util.UUID;

/**
 * A worker's statement that it may hold the pages that one ring gave to one owner.
 *
 * @param layout the ring's {@link ClusterView#layout}
 * @param owner the worker's UUID at that time
 */
record Holding(String layout, UUID owner) {}
