package io.ringcache.operator.spec;

/** The cluster cannot be run as its resource describes it. The message is for the user. */
public final class InvalidSpecException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public InvalidSpecException(String message) {
    super(message);
  }

  public InvalidSpecException(String message, Throwable cause) {
    super(message, cause);
  }
}
