package io.ringcache.membership;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Asks whoever listens at a worker's registered address who they are. */
public interface WorkerCaller {
  /**
   * Blocks for a few seconds at most, and never throws.
   *
   * @param asker the worker that asks, if it is one
   */
  Answer call(Worker worker, @Nullable UUID asker);

  /** What came back. */
  sealed interface Answer {
    /** Whether a process with this UUID answered. */
    default boolean isFrom(UUID worker) {
      return this instanceof Alive alive && alive.id().equals(worker);
    }

    /** Whether it is now known who, if anyone, is at that address. */
    default boolean isSure() {
      return !(this instanceof Silent);
    }
  }

  /**
   * A worker of this cluster answered.
   *
   * @param instance differs from one start of a worker to the next
   * @param wentOnWithoutAsker it has been in touch with etcd for a while, and the asker is not
   *     ONLINE in its ring
   */
  record Alive(UUID id, UUID instance, long cachedBytes, boolean wentOnWithoutAsker)
      implements Answer {}

  /** The connection was refused, or what listens there is no worker of this cluster. */
  record Gone() implements Answer {}

  /** No answer came: the worker may be dead, frozen or cut off. */
  record Silent() implements Answer {}
}
