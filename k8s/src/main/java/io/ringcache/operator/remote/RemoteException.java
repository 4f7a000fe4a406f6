package io.ringcache.operator.remote;

/** A call that was refused, or had nobody to answer it. The message says which, for a condition. */
public final class RemoteException extends Exception {
  private static final long serialVersionUID = 1;

  public RemoteException(String message) {
    super(message);
  }

  RemoteException(String message, Throwable cause) {
    super(message, cause);
  }
}
