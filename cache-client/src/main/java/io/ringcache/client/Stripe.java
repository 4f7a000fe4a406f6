package io.ringcache.client;

import java.util.UUID;

/**
 * A part of an object, and the worker that owns it, whether or not it is cached there yet.
 *
 * @param address the worker's data port, as {@code host:port}
 */
public record Stripe(long offset, long length, UUID workerId, String address, boolean online) {}
