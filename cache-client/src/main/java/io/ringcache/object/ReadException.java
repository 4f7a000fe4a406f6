package io.ringcache.object;

import java.io.IOException;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** A read or a listing that failed, with the reason that decides what happens next. */
public final class ReadException extends IOException {
  private static final long serialVersionUID = 1;

  /** Why it failed. */
  public enum Reason {
    /** The UFS said for certain that there is no such object. */
    NOT_FOUND,
    /** No mount has that name. */
    NO_SUCH_MOUNT,
    /** The UFS or a worker refused access. */
    DENIED,
    /** The object is no longer the version that the read is pinned to. */
    CHANGED,
    /** The UFS, or a queue in front of it, is full; a later try may succeed. */
    THROTTLED,
    /** The UFS could not be reached, failed, or answered something other than was asked. */
    UFS_FAILED,
    /** A worker could not be reached, went away, or is in no state to serve. */
    PEER_FAILED,
    /** The request itself is wrong, such as a continuation token that nobody issued. */
    INVALID;

    /** Whether what was known of the object can no longer be served. */
    public boolean voidsMetadata() {
      return this == NOT_FOUND || this == DENIED || this == CHANGED;
    }
  }

  private final Reason reason;

  public ReadException(Reason reason, String message) {
    this(reason, message, null);
  }

  public ReadException(Reason reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  /** The failure behind a future's exception. */
  public static ReadException from(Throwable thrown) {
    Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
    return cause instanceof ReadException failure
        ? failure
        : new ReadException(Reason.UFS_FAILED, "The read failed: " + cause, cause);
  }

  public Reason reason() {
    return reason;
  }
}
