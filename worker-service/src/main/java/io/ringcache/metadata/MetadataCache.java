package io.ringcache.metadata;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.ringcache.object.ObjectInfo;
import io.ringcache.routing.ObjectRef;
import io.ringcache.routing.Snapshot;
import io.ringcache.routing.SnapshotCache;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The latest known version of each object, within a memory budget. An entry outlives its TTL, as a
 * hint of what the page store holds. Absence is never recorded.
 */
public final class MetadataCache implements SnapshotCache {
  private static final int ENTRY_OVERHEAD_BYTES = 640;
  private static final int USES_PER_SAMPLE = 16;

  private final Cache<ObjectRef, KnownObject> entries;
  private final long ttlNanos;
  private final LongSupplier nanoTime;

  private volatile @Nullable Forgotten forgotten;

  private record Forgotten(Predicate<String> locations, long atNanos) {}

  public MetadataCache(Duration ttl, long budgetBytes, LongSupplier nanoTime) {
    this.ttlNanos = ttl.toNanos();
    this.nanoTime = nanoTime;
    entries =
        Caffeine.newBuilder()
            .maximumWeight(budgetBytes)
            .weigher(MetadataCache::weigh)
            .executor(Runnable::run)
            .build();
  }

  private static int weigh(ObjectRef object, KnownObject known) {
    int characters = object.key().length() + known.info().etag().length();
    for (Map.Entry<String, String> header : known.info().headers().entrySet()) {
      characters += header.getKey().length() + header.getValue().length();
    }
    // Each is held twice: a key again in its location, a header again in its line.
    return ENTRY_OVERHEAD_BYTES + 2 * characters;
  }

  @Override
  public @Nullable KnownObject fresh(ObjectRef object) {
    // Telling the eviction policy of a use costs more than the look-up. A sample ranks as well.
    KnownObject known =
        ThreadLocalRandom.current().nextInt(USES_PER_SAMPLE) == 0
            ? entries.getIfPresent(object)
            : entries.policy().getIfPresentQuietly(object);
    return known != null && isFresh(object, known.checkedAtNanos()) ? known : null;
  }

  /** Whether the answer to a question sent at that time may still be served. */
  public boolean isFresh(ObjectRef object, long askedAtNanos) {
    return object.mount().immutable() || nanoTime.getAsLong() - askedAtNanos < ttlNanos;
  }

  /** The last version seen, however long ago. */
  public @Nullable KnownObject lastSeen(ObjectRef object) {
    return entries.getIfPresent(object);
  }

  /** The version that another worker has pinned. It says nothing of what is current. */
  public KnownObject pinnedTo(ObjectRef object, ObjectInfo version) {
    KnownObject known = lastSeen(object);
    return known != null && version.cacheable() && known.info().isSameVersion(version)
        ? known
        : new KnownObject(object, version, nanoTime.getAsLong() - ttlNanos);
  }

  @Override
  public KnownObject remember(Snapshot snapshot) {
    KnownObject known = KnownObject.of(snapshot);
    Forgotten last = forgotten;
    if (last != null
        && known.checkedAtNanos() - last.atNanos() < 0
        && last.locations().test(known.object().location())) {
      return known;
    }
    entries
        .asMap()
        .compute(
            known.object(),
            (object, held) -> {
              if (held != null && held.checkedAtNanos() - known.checkedAtNanos() >= 0) {
                return held;
              }
              return known.info().cacheable() ? known : null;
            });
    return known;
  }

  @Override
  public void forget(ObjectRef object) {
    entries.invalidate(object);
  }

  /** Also refuses older answers about these objects: some are on their way, or held by peers. */
  public void forgetAll(Predicate<String> locations) {
    forgotten = new Forgotten(locations, nanoTime.getAsLong());
    entries.asMap().keySet().removeIf(object -> locations.test(object.location()));
  }
}
