package io.ringcache.pagestore;

import org.jspecify.annotations.Nullable;

/**
 * How one cache folder is doing.
 *
 * @param usedBytes what its segments take
 * @param freeBytes what is free on its disk
 * @param failure why its last write failed, or null if it did not
 */
public record DiskCondition(long usedBytes, long freeBytes, @Nullable String failure) {}
