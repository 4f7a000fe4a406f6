package io.ringcache.scheduler;

import com.google.common.base.Ascii;
import io.ringcache.job.v1.Checkpoint;
import io.ringcache.object.Listing;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The files that a pass has listed and not yet counted. They are cut into pieces as those are
 * needed, finish in any order, and move the checkpoint on in the listing's order. Pure.
 */
final class Backlog {
  private static final int MAX_NAMED_FAILURES = 100;
  private static final int MAX_FAILURE_CHARS = 12_000;
  private static final int MAX_CAUSE_CHARS = 240;

  /** One file, in the version that is being loaded. */
  static final class File {
    private Listing.Entry version;
    private int versionsTried = 1;
    private long cutBytes;
    private long doneBytes;
    private int openPieces;
    private boolean cut;
    private boolean changed;
    private boolean gone;
    private @Nullable String failure;

    private File(Listing.Entry version) {
      this.version = version;
    }

    Listing.Entry version() {
      return version;
    }

    int versionsTried() {
      return versionsTried;
    }

    private boolean isIdle() {
      return cut && openPieces == 0;
    }
  }

  record Piece(File file, long start, long end) {
    long length() {
      return end - start;
    }
  }

  private final Checkpoint.Builder checkpoint;
  private final Deque<File> files = new ArrayDeque<>();
  private final Deque<File> uncut = new ArrayDeque<>();
  private final Deque<File> changed = new ArrayDeque<>();
  private int openPieces;

  Backlog(Checkpoint.Builder checkpoint) {
    this.checkpoint = checkpoint.clearBytesAhead();
  }

  int size() {
    return files.size();
  }

  /** Cut, and not yet finished. */
  int openPieces() {
    return openPieces;
  }

  void add(Listing.Entry entry) {
    files.add(new File(entry));
    uncut.add(files.getLast());
  }

  void addUnreadable(String key, String cause) {
    File file = new File(new Listing.Entry(key, 0, "", Instant.EPOCH));
    file.cut = true;
    file.failure = cause;
    files.add(file);
  }

  /** The next piece, which stays within a stripe. An empty file has one, which is empty. */
  @Nullable Piece cut(long mostBytes, long stripeBytes, boolean wholeFile) {
    File file = uncut.peek();
    if (file == null) {
      return null;
    }
    long start = file.cutBytes;
    long size = file.version.size();
    long limit = Math.min(start + mostBytes, start - start % stripeBytes + stripeBytes);
    file.cutBytes = wholeFile ? size : Math.min(size, limit);
    if (file.cutBytes == size) {
      uncut.remove().cut = true;
    }
    file.openPieces++;
    openPieces++;
    return new Piece(file, start, file.cutBytes);
  }

  void loaded(Piece piece) {
    File file = piece.file();
    file.openPieces--;
    openPieces--;
    addDone(file, piece.length());
    if (file.changed && file.isIdle()) {
      changed.add(file);
    }
  }

  /** The file's other pieces are still loaded. */
  void failed(Piece piece, String cause) {
    if (piece.file().failure == null) {
      piece.file().failure = cause;
    }
    loaded(piece);
  }

  /** The file is no longer the version that was listed. */
  void changed(Piece piece) {
    File file = piece.file();
    file.changed = true;
    if (!file.cut) {
      file.cut = true;
      uncut.remove(file);
    }
    loaded(piece);
  }

  /** A changed file with no piece open, for one of the three calls below. */
  @Nullable File nextChanged() {
    return changed.poll();
  }

  void startOver(File file, Listing.Entry version) {
    addDone(file, -file.doneBytes);
    file.version = version;
    file.versionsTried++;
    file.cutBytes = 0;
    file.cut = false;
    file.changed = false;
    file.failure = null;
    uncut.addFirst(file);
  }

  void giveUp(File file, String cause) {
    file.changed = false;
    file.failure = cause;
  }

  /** The file has been deleted, which is no failure. */
  void leaveOut(File file) {
    file.changed = false;
    file.gone = true;
  }

  private void addDone(File file, long bytes) {
    file.doneBytes += bytes;
    checkpoint.setBytesAhead(checkpoint.getBytesAhead() + bytes);
  }

  /** Moves the checkpoint past the files at the front that are finished. */
  void advance() {
    while (!files.isEmpty() && files.element().isIdle() && !files.element().changed) {
      File file = files.remove();
      addDone(file, -file.doneBytes);
      checkpoint.setAfter(file.version.key());
      if (!file.gone) {
        checkpoint.setFiles(checkpoint.getFiles() + 1);
        checkpoint.setBytes(checkpoint.getBytes() + file.version.size());
        if (file.failure != null) {
          countFailure(file.version.key(), file.failure);
        }
      }
    }
  }

  private void countFailure(String key, String cause) {
    boolean allNamed = checkpoint.getFailedFiles() == checkpoint.getFailuresCount();
    checkpoint.setFailedFiles(checkpoint.getFailedFiles() + 1);
    if (allNamed
        && checkpoint.getFailuresCount() < MAX_NAMED_FAILURES
        && namedChars() < MAX_FAILURE_CHARS) {
      checkpoint.addFailures(
          Checkpoint.FailedFile.newBuilder()
              .setKey(key)
              .setCause(Ascii.truncate(cause, MAX_CAUSE_CHARS, "...")));
    }
  }

  private int namedChars() {
    return checkpoint.getFailuresList().stream()
        .mapToInt(failure -> failure.getKey().length() + failure.getCause().length())
        .sum();
  }
}
