package io.ringcache.membership;

import java.util.Arrays;
import java.util.function.UnaryOperator;

/**
 * Moves the lasting records to the current secret, so that the old one can be retired. A service
 * does it once a start: halfway through a rotation, they would otherwise undo each other for ever.
 */
final class Rotation {
  private final ClusterStore store;
  private final UnaryOperator<byte[]> sealAgain;
  private boolean done;

  Rotation(ClusterStore store, UnaryOperator<byte[]> sealAgain) {
    this.store = store;
    this.sealAgain = sealAgain;
    done = !store.secret().isRotating();
  }

  boolean isDone() {
    return done;
  }

  /** A record that changes meanwhile is left to whoever changed it. */
  void finish(Records now) {
    if (done) {
      return;
    }
    now.under(Content.MOUNTS, Content.Mount.class)
        .forEach(
            (name, mount) -> {
              byte[] sealed = sealAgain.apply(mount.bytes());
              if (!Arrays.equals(sealed, mount.bytes())) {
                store.commit(
                    new Change(now).put(Content.MOUNTS + name, Content.Mount.of(sealed)), 0);
              }
            });
    store.signAgain();
    done = true;
  }
}
