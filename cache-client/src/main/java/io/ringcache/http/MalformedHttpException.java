package io.ringcache.http;

/** A head or a path that cannot be read. The message says why, and quotes none of it. */
public final class MalformedHttpException extends Exception {
  private static final long serialVersionUID = 1;

  public MalformedHttpException(String message) {
    super(message);
  }
}
