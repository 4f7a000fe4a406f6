package io.ringcache.handoff;

import io.ringcache.membership.ClusterView;
import io.ringcache.pagestore.PageStore;
import io.ringcache.pagestore.StoredObject;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** What this worker has still to give, and the news that makes it look again. Thread-safe. */
final class Backlog {
  private final PageStore store;
  private final AtomicLong pendingBytes = new AtomicLong();
  private volatile String obstacle = "";
  private String layout = "";

  /** Rises with each change of layout, so that a change and its undoing are not missed. */
  private long turn;

  private boolean needsPass;
  private boolean clusterChanged;

  Backlog(PageStore store) {
    this.store = store;
  }

  synchronized void clusterChanged(ClusterView view) {
    if (!view.layout().equals(layout)) {
      layout = view.layout();
      turn++;
      needsPass = true;
    }
    clusterChanged = true;
    notifyAll();
  }

  synchronized void requestPass() {
    needsPass = true;
    notifyAll();
  }

  /** Waits until a pass is needed, and returns its turn. */
  synchronized long awaitTurn() throws InterruptedException {
    while (!needsPass) {
      wait();
    }
    needsPass = false;
    clusterChanged = false;
    return turn;
  }

  /** Whether a stray page has come since the pass began. */
  synchronized boolean needsPass() {
    return needsPass;
  }

  synchronized boolean isCurrent(long someTurn) {
    return turn == someTurn && !Thread.currentThread().isInterrupted();
  }

  /** Waits, but not past the end of the turn. False if it has ended. */
  boolean rest(long someTurn, long nanos) {
    return await(nanos, () -> turn != someTurn) && isCurrent(someTurn);
  }

  /** Waits, but not past any change of the cluster since the pass began. */
  void awaitNews(long nanos) {
    await(nanos, () -> clusterChanged);
  }

  private synchronized boolean await(long nanos, BooleanSupplier isOver) {
    long end = System.nanoTime() + nanos;
    try {
      for (long left = nanos; left > 0 && !isOver.getAsBoolean(); left = end - System.nanoTime()) {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
      return true;
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  void gave(StoredObject object, long offset, int length) {
    if (store.setGiven(object, offset, true)) {
      pendingBytes.updateAndGet(bytes -> Math.max(0, bytes - length));
    }
  }

  long pendingBytes() {
    return pendingBytes.get();
  }

  void setPendingBytes(long bytes) {
    pendingBytes.set(bytes);
  }

  /** Why the last pass did not finish, or empty. */
  String obstacle() {
    return obstacle;
  }

  void setObstacle(String why) {
    obstacle = why;
  }
}
