package io.ringcache.job;

/** A job that is refused, or cannot go on. The message names the cause and the next step. */
public final class JobException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public JobException(String message) {
    super(message);
  }

  public JobException(String message, Throwable cause) {
    super(message, cause);
  }
}
