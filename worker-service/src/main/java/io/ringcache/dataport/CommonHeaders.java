package io.ringcache.dataport;

import io.netty.handler.codec.DateFormatter;
import io.ringcache.http.HeadWriter;
import io.ringcache.http.HeaderName;
import io.ringcache.membership.ClusterView;
import io.ringcache.peer.PeerProtocol;
import java.time.Instant;
import java.util.Date;
import java.util.function.Supplier;

/** The lines that every response has, built again only when the second or the ring changes. */
final class CommonHeaders {
  @SuppressWarnings("ArrayRecordComponent")
  private record Built(long second, long ring, byte[] lines) {}

  private final Supplier<ClusterView> view;
  private volatile Built built = new Built(0, 0, new byte[0]);

  CommonHeaders(Supplier<ClusterView> view) {
    this.view = view;
  }

  byte[] lines() {
    long second = System.currentTimeMillis() / 1000;
    long ring = view.get().fingerprint();
    Built last = built;
    if (last.second != second || last.ring != ring) {
      HeadWriter head = new HeadWriter();
      head.header(HeaderName.DATE, DateFormatter.format(Date.from(Instant.ofEpochSecond(second))));
      head.header(PeerProtocol.RING, Long.toHexString(ring));
      last = new Built(second, ring, head.takeBytes());
      built = last;
    }
    return last.lines;
  }
}
