package io.ringcache.membership;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a process keeps in etcd under its lease. Only the lease thread calls it while that runs. */
interface Claim {
  /** The process has lost its identity to another, and must stop. */
  final class ReplacedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    ReplacedException(String message) {
      super(message);
    }
  }

  /** The worker that this process is, if it is one. */
  @Nullable UUID workerId();

  /** Makes sure that etcd holds the claim. Costs no call when the watch shows that it does. */
  void ensure(long lease, Tracker tracker);

  /** Whether the watch has caught up with the claim. */
  boolean isVisible(long lease, Tracker tracker);

  /** Gives the claim up, at a clean stop. */
  void release(long lease);
}
