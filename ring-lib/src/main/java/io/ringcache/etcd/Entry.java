package io.ringcache.etcd;

/**
 * A key and its value.
 *
 * @param key relative to the cluster's prefix
 * @param revision when the key was last written
 * @param lease the lease that holds the key, or 0
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
public record Entry(String key, byte[] value, long revision, long lease) {}
