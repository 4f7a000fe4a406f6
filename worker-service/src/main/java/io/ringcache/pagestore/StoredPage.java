package io.ringcache.pagestore;

/**
 * A page that a walk of the store found.
 *
 * @param given whether another worker is known to have it
 */
public record StoredPage(StoredObject object, long offset, int length, boolean given) {}
