package io.ringcache.routing;

import org.jspecify.annotations.Nullable;

/** What is known of objects' current versions. Safe for many threads, and never blocks. */
public interface SnapshotCache {
  /** Knows nothing, so that each read asks the owner. */
  SnapshotCache NONE =
      new SnapshotCache() {
        @Override
        public @Nullable Snapshot fresh(ObjectRef object) {
          return null;
        }

        @Override
        public Snapshot remember(Snapshot snapshot) {
          return snapshot;
        }

        @Override
        public void forget(ObjectRef object) {}
      };

  /** A version that is recent enough to serve. */
  @Nullable Snapshot fresh(ObjectRef object);

  /** Keeps it unless a later one is known. Returns an equal snapshot, for the caller to use. */
  Snapshot remember(Snapshot snapshot);

  void forget(ObjectRef object);
}
