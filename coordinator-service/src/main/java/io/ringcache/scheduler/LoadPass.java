package io.ringcache.scheduler;

import io.ringcache.control.v1.BatchResult;
import io.ringcache.control.v1.Pass;
import io.ringcache.job.JobException;
import io.ringcache.job.PathListing;
import io.ringcache.job.v1.Checkpoint;
import io.ringcache.membership.ClusterView;
import io.ringcache.membership.Worker;
import io.ringcache.object.ReadException;
import io.ringcache.ring.Placement;
import io.ringcache.scheduler.Backlog.Piece;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * One trip through a load's files, from the checkpoint to the end of the listing. Each piece goes
 * to whoever owns it at the time. Memory is bounded by the backlog, whatever the number of files.
 */
final class LoadPass {
  private static final int MAX_BACKLOG_FILES = 32_768;
  private static final int OPEN_PIECES_PER_WORKER = 2 * Lane.MAX_BATCHES * Lane.MAX_BATCH_PIECES;
  private static final long BATCH_BYTES = 32L << 20;
  private static final int MAX_VERSIONS = 3;

  /** Under a limit, the batches in flight are worth a few seconds, so that a stop is prompt. */
  private static final int BATCHES_PER_SECOND = 4;

  private final JobRun run;
  private final Roster roster;
  private final Pass pass;
  private final Checkpoint.Builder checkpoint;
  private final Backlog backlog;
  private final Map<UUID, Lane> lanes = new HashMap<>();
  private final List<Piece> unrouted = new ArrayList<>();
  private ClusterView view;
  private long hadWorkersNanos = System.nanoTime();

  LoadPass(JobRun run, Roster roster, Pass pass) {
    this.run = run;
    this.roster = roster;
    this.pass = pass;
    checkpoint = run.record.getCheckpointBuilder();
    backlog = new Backlog(checkpoint);
    view = run.context.cluster().get().view();
  }

  /** Equal for two views that place every stripe alike. */
  static long ringOf(ClusterView view) {
    return Placement.locationHash(view.settings() + " " + view.ring().members());
  }

  /** Keeps the first reason why a pass cannot vouch for its files. */
  static void disturb(Checkpoint.Builder checkpoint, String reason) {
    if (checkpoint.getDisturbance().isEmpty()) {
      checkpoint.setDisturbance(reason);
    }
  }

  void run(Runnable eachRound) throws InterruptedException {
    noteRing();
    try (Lister lister = new Lister(run, checkpoint.getAfter())) {
      while (true) {
        eachRound.run();
        followRing();
        lanes.values().forEach(lane -> lane.takeEnded().forEach(sent -> collect(lane.link, sent)));
        lookAgainAtChangedFiles(run.listing());
        advanceCheckpoint();
        cutPieces(lister);
        if (lister.isExhausted() && backlog.size() == 0) {
          return;
        }
        route();
        run.keepAlive();
        send();
        run.pause();
      }
    }
  }

  private void followRing() {
    ClusterView current = run.context.cluster().get().view();
    if (current.fingerprint() != view.fingerprint()) {
      view = current;
      noteRing();
      lanes.forEach(
          (id, lane) -> {
            unrouted.addAll(lane.takeWaiting());
            if (current.find(id) == null) {
              lane.link.close();
            }
          });
    }
    if (!view.workers().isEmpty()) {
      hadWorkersNanos = System.nanoTime();
    } else if (System.nanoTime() - hadWorkersNanos > run.context.patience().toNanos()) {
      throw new JobException("The ring has no workers left. Start some, and submit the job again.");
    }
  }

  private void noteRing() {
    if (ringOf(view) != checkpoint.getRing()) {
      disturb(checkpoint, "the ring changed");
    }
  }

  private void collect(Link link, Lane.Sent sent) {
    Optional<BatchResult> reply = link.replyTo(sent.call());
    if (reply.isEmpty()) {
      unrouted.addAll(sent.pieces());
      return;
    }
    BatchResult result = reply.get();
    run.record.setMovedBytes(run.record.getMovedBytes() + result.getLoadedBytes());
    run.context.metrics().loadedBytes.increment((double) result.getLoadedBytes());
    if (!result.getNoRoom().isEmpty()) {
      throw new JobException(
          "The job does not fit on %s: %s. Load less, add workers, or give them more room."
              .formatted(Link.name(link.worker()), result.getNoRoom()));
    }
    if (!result.getSeenWhole()) {
      disturb(checkpoint, Link.name(link.worker()) + " restarted");
    }
    Map<Integer, BatchResult.Failure> failures = new HashMap<>();
    result.getFailuresList().forEach(failure -> failures.put(failure.getPiece(), failure));
    for (int i = 0; i < sent.pieces().size(); i++) {
      Piece piece = sent.pieces().get(i);
      BatchResult.Failure failure = failures.get(i);
      if (failure == null) {
        backlog.loaded(piece);
      } else if (failure.getChanged()) {
        backlog.changed(piece);
      } else {
        backlog.failed(piece, failure.getCause());
      }
    }
  }

  private void lookAgainAtChangedFiles(PathListing listing) {
    for (Backlog.File next; (next = backlog.nextChanged()) != null; run.keepAlive()) {
      Backlog.File file = next;
      if (file.versionsTried() == MAX_VERSIONS) {
        backlog.giveUp(
            file, "it keeps changing, or its worker sees another version of it, or none");
        continue;
      }
      try {
        listing
            .stat(file.version().key())
            .ifPresentOrElse(now -> backlog.startOver(file, now), () -> backlog.leaveOut(file));
      } catch (ReadException e) {
        backlog.giveUp(file, String.valueOf(e.getMessage()));
      }
    }
  }

  private void advanceCheckpoint() {
    long files = checkpoint.getFiles();
    long failedFiles = checkpoint.getFailedFiles();
    backlog.advance();
    run.context.metrics().files.increment((double) (checkpoint.getFiles() - files));
    run.context
        .metrics()
        .failedFiles
        .increment((double) (checkpoint.getFailedFiles() - failedFiles));
  }

  private void cutPieces(Lister lister) {
    int mostOpen = Math.min(view.workers().size() * OPEN_PIECES_PER_WORKER, MAX_BACKLOG_FILES);
    while (backlog.openPieces() < mostOpen) {
      Piece piece =
          backlog.cut(pieceBytes(), view.settings().stripeBytes(), pass.getMetadataOnly());
      if (piece != null) {
        unrouted.add(piece);
        continue;
      }
      switch (backlog.size() < MAX_BACKLOG_FILES ? lister.poll() : null) {
        case null -> {
          return;
        }
        case PathListing.Files page -> page.files().forEach(backlog::add);
        case PathListing.Unreadable folder ->
            backlog.addUnreadable(folder.folder(), folder.cause());
      }
    }
  }

  private long batchBytes() {
    long bandwidth = pass.getBandwidth();
    return bandwidth == 0 ? BATCH_BYTES : Math.min(BATCH_BYTES, bandwidth / BATCHES_PER_SECOND);
  }

  private long pieceBytes() {
    int pageBytes = view.settings().pageBytes();
    return Math.max(1, batchBytes() / pageBytes) * pageBytes;
  }

  private void route() {
    unrouted.removeIf(
        piece -> {
          long location = Placement.locationHash(pass.getRoot() + piece.file().version().key());
          Worker owner = view.owner(location, piece.start() / view.settings().stripeBytes());
          if (owner != null) {
            lanes
                .computeIfAbsent(owner.id(), id -> new Lane(roster.linkTo(owner), pass))
                .add(piece);
          }
          return owner != null;
        });
  }

  private void send() {
    for (Worker worker : view.workers()) {
      Lane lane = lanes.get(worker.id());
      Link.State state = roster.linkTo(worker).update(worker);
      if (lane != null && state == Link.State.READY) {
        lane.send(batchBytes());
      } else if (lane != null && state == Link.State.GIVEN_UP) {
        String cause = "its owner, " + lane.link.trouble();
        for (Piece piece : lane.takeWaiting()) {
          backlog.failed(piece, cause);
          run.wake();
        }
      }
    }
  }
}
