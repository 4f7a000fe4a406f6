package io.ringcache.routing;

/** Where some bytes came from. */
public enum Origin {
  /** This worker's cache. */
  CACHE("HIT"),
  /** Another worker's cache. */
  PEER("HIT"),
  /** The UFS, through the owner. */
  MISS("MISS"),
  /** The UFS, uncached, because the owner or its disk could not serve them. */
  FALLBACK("FALLBACK");

  private final String xCache;

  Origin(String xCache) {
    this.xCache = xCache;
  }

  /** The value of the {@code X-Cache} header. */
  public String xCache() {
    return xCache;
  }
}
