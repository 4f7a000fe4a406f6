package io.ringcache.admin;

/** An operation that was refused or failed. The message names the cause and the next step. */
public final class OperationException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public OperationException(String message) {
    super(message);
  }

  public OperationException(String message, Throwable cause) {
    super(message, cause);
  }
}
