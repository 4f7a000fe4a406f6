package io.ringcache.pagestore;

/**
 * What the index knows a page by.
 *
 * @param slotHash of the location and the offset, so it is the same for every version
 * @param identityHigh the first 64 bits of the SHA-256 of location, version and size
 * @param identityLow the next 64 bits
 */
record PageKey(long slotHash, long identityHigh, long identityLow) {
  /** Every step can be undone, so two pages of one object never have the same hash. */
  static long slotHash(long locationHash, long offset) {
    long hash = (locationHash + offset) * 0x9E3779B97F4A7C15L;
    hash = (hash ^ (hash >>> 32)) * 0xD6E8FEB86659FD93L;
    return hash ^ (hash >>> 32);
  }
}
