package io.ringcache.peer;

import io.ringcache.http.HeadWriter;
import io.ringcache.trust.ClientTls;
import org.jspecify.annotations.Nullable;

/** Who makes the requests to workers, and how they prove it. */
public interface Caller {
  /** Adds the headers that authorise a request. It runs on an event loop. */
  void authorize(HeadWriter head, String method, String rawPath, String host);

  /** Whether the caller is another worker, whose requests are never forwarded. */
  default boolean isWorker() {
    return false;
  }

  /** Null for plain HTTP. */
  default @Nullable ClientTls tls() {
    return null;
  }

  /** The same caller, with TLS if it is given. */
  default Caller over(@Nullable ClientTls tls) {
    Caller plain = this;
    return tls == null
        ? this
        : new Caller() {
          @Override
          public void authorize(HeadWriter head, String method, String rawPath, String host) {
            plain.authorize(head, method, rawPath, host);
          }

          @Override
          public boolean isWorker() {
            return plain.isWorker();
          }

          @Override
          public ClientTls tls() {
            return tls;
          }
        };
  }

  static Caller worker(String proof) {
    return new Caller() {
      @Override
      public void authorize(HeadWriter head, String method, String rawPath, String host) {
        head.header(PeerProtocol.PROOF, proof);
      }

      @Override
      public boolean isWorker() {
        return true;
      }
    };
  }
}
