package io.ringcache.ring;

/** How the ring is shared out. */
public enum Provider {
  /** Every worker has the same number of tokens. */
  DEFAULT,
  /** A worker's token count is proportional to its capacity. */
  CAPACITY
}
