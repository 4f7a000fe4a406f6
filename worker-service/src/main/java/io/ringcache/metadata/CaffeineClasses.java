package io.ringcache.metadata;

import io.quarkus.runtime.annotations.RegisterForReflection;

/**
 * Caffeine finds a cache's class by name, and Quarkus keeps only the common ones in a native image.
 * A cache that is bounded by weight is not among them.
 */
@RegisterForReflection(classNames = "com.github.benmanes.caffeine.cache.SSMW")
final class CaffeineClasses {
  private CaffeineClasses() {}
}
