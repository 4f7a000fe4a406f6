package io.ringcache.etcd;

import org.jspecify.annotations.Nullable;

/** A call to etcd failed. The message names the endpoints, the cause and the next step. */
public final class EtcdException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean misconfigured;

  public EtcdException(String message) {
    this(message, false, null);
  }

  EtcdException(String message, boolean misconfigured, @Nullable Throwable cause) {
    super(message, cause);
    this.misconfigured = misconfigured;
  }

  /** Whether the password, permissions or certificates are wrong, so that waiting will not help. */
  public boolean isMisconfigured() {
    return misconfigured;
  }
}
