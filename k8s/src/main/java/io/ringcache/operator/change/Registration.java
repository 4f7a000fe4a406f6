package io.ringcache.operator.change;

/**
 * A worker's record in the ring. Its UUID follows a disk or a node, so only this says which pod it
 * is now.
 *
 * @param pod the pod whose name it registered
 */
public record Registration(String id, String pod, String status) {
  public boolean isOnline() {
    return status.equals("ONLINE");
  }

  boolean isOffline() {
    return status.equals("OFFLINE");
  }

  boolean isDraining() {
    return status.equals("DRAINING");
  }

  boolean isDrained() {
    return status.equals("DRAINED");
  }
}
