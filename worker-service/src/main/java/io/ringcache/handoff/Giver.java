package io.ringcache.handoff;

import io.ringcache.admin.Sizes;
import io.ringcache.membership.ClusterState;
import io.ringcache.membership.ClusterView;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a pass whenever the ring changes or a stray page is stored, until its thread is
 * interrupted. It keeps no state on disk: after a crash the first pass offers everything again, and
 * the owners fetch only what they lack.
 */
final class Giver implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(Giver.class);

  /** Workers that start together join one by one. Without this wait, pages would move twice. */
  private static final Duration SETTLE = Duration.ofSeconds(1);

  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);

  /** Walks that nothing waits for take at most a tenth of a core. */
  private static final int PAUSE_PER_WALK = 10;

  private static final int MAX_EXTRA_PASSES = 3;

  private final Handoff.Parts parts;
  private final Backlog backlog;
  private final Pace pace;
  private int extraPasses;

  Giver(Handoff.Parts parts, Backlog backlog, Pace pace) {
    this.parts = parts;
    this.backlog = backlog;
    this.pace = pace;
  }

  @Override
  public void run() {
    try {
      while (true) {
        long turn = backlog.awaitTurn();
        long walkNanos = attempt(turn);
        long pauseNanos = Math.max(SHORTEST_PAUSE.toNanos(), PAUSE_PER_WALK * walkNanos);
        if (parts.custody().isPending() || !backlog.obstacle().isEmpty()) {
          backlog.awaitNews(pauseNanos);
          backlog.requestPass();
        } else {
          backlog.rest(turn, pauseNanos);
        }
      }
    } catch (InterruptedException stopped) {
      LOG.debug("Stopped handing over");
    }
  }

  /** Returns how long one walk through the store took. */
  private long attempt(long turn) {
    ClusterState state = parts.state().get();
    if (state.workers().stream().noneMatch(w -> w.id().equals(parts.self()) && w.isRunning())) {
      return 0;
    }
    if (parts.custody().isPending() && parts.custody().awaitsTakers()) {
      stall("every worker that could take its pages is OFFLINE");
      return 0;
    }
    long began = System.nanoTime();
    try (Pass pass = new Pass(parts, backlog, pace, state.view(), turn)) {
      long strayBytes = pass.count();
      long walkNanos = System.nanoTime() - began;
      backlog.setPendingBytes(strayBytes);
      boolean isNews =
          strayBytes > 0 && parts.custody().isPending() && backlog.obstacle().isEmpty();
      if (strayBytes > 0 && !backlog.rest(turn, SETTLE.toNanos() - walkNanos)) {
        return walkNanos;
      }
      if (isNews) {
        LOG.info("Handing over up to {}", Sizes.rounded(strayBytes));
      }
      Optional<String> obstacle = strayBytes == 0 ? Optional.empty() : pass.give();
      if (backlog.isCurrent(turn)) {
        obstacle.ifPresentOrElse(this::stall, () -> finish(state.view(), strayBytes));
      }
      return walkNanos;
    } catch (IOException | RuntimeException e) {
      LOG.debug("A handoff pass failed", e);
      stall("its own cache cannot be read: " + e);
      return 0;
    }
  }

  private void finish(ClusterView view, long strayBytes) {
    // Reads under the old ring may still bring pages. A stale peer must not keep this going,
    // though.
    if (backlog.needsPass() && extraPasses++ < MAX_EXTRA_PASSES) {
      return;
    }
    extraPasses = 0;
    if (strayBytes > 0 && parts.custody().isPending()) {
      LOG.info("The handoff is over");
    }
    backlog.setPendingBytes(0);
    backlog.setObstacle("");
    parts.custody().putInPlace(view);
  }

  private void stall(String obstacle) {
    if (!obstacle.equals(backlog.obstacle())) {
      LOG.warn("The handoff is waiting: {}", obstacle);
    }
    backlog.setObstacle(obstacle);
  }
}
