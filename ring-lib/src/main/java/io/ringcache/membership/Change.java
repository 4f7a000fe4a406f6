package io.ringcache.membership;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** One transaction, decided from records that were read, and void if they have changed since. */
final class Change {
  /** Well within etcd's default limit of 128 operations. */
  static final int MAX_WRITES = 64;

  private final Records basis;
  final Map<String, Long> expectedRevisions = new LinkedHashMap<>();
  final Map<String, Optional<Content>> writes = new LinkedHashMap<>();

  Change(Records basis) {
    this.basis = basis;
  }

  Change put(String key, Content content) {
    expectedRevisions.put(key, basis.revision(key));
    writes.put(key, Optional.of(content));
    return this;
  }

  Change delete(String key) {
    expectedRevisions.put(key, basis.revision(key));
    writes.put(key, Optional.empty());
    return this;
  }

  /** Leaves no trace of a worker. */
  Change forget(UUID worker) {
    return delete(Content.WORKERS + worker)
        .delete(Content.LEASES + worker)
        .delete(Content.LOST + worker);
  }

  Change nextEdition() {
    return put(Content.EDITION, basis.edition().next());
  }
}
