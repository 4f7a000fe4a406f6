package io.ringcache.dataport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.ringcache.membership.ClusterView;
import io.ringcache.membership.Worker;
import io.ringcache.routing.IoPool;
import io.ringcache.routing.ObjectRef;
import io.ringcache.routing.Snapshot;
import io.ringcache.s3.Query;
import io.ringcache.s3.Refusal;
import io.ringcache.s3.Reply;
import io.ringcache.s3.S3Error;
import org.jspecify.annotations.Nullable;

/** What Java clients ask of a worker beyond S3: the ring, the mounts, and what is cached. */
final class ClusterEndpoints {
  static final String PREFIX = "/_ringcache/";
  static final String OBJECT_PREFIX = PREFIX + "cached/";

  private static final long CHECK_MILLIS = 200;
  private static final long HOLD_MILLIS = 30_000;

  private final Requests.Backend backend;

  ClusterEndpoints(Requests.Backend backend) {
    this.backend = backend;
  }

  void answer(Exchange exchange, String path, Query query, Grant grant) throws Refusal {
    switch (path.substring(PREFIX.length())) {
      case "cluster" -> announceRing(exchange, query.get("after"), HOLD_MILLIS);
      case "mounts" -> exchange.reply(json(backend.mounts().toAnnouncement(grant::covers)));
      default -> throw new Refusal(S3Error.NO_SUCH_KEY, "This worker has no such endpoint.");
    }
  }

  /** Holds the request while the ring is the one that the client knows. */
  private void announceRing(Exchange exchange, @Nullable String known, long holdMillis) {
    if (exchange.isCancelled()) {
      return;
    }
    ClusterView view = backend.view().get();
    ClientConnection connection = exchange.connection;
    if (holdMillis > 0
        && !connection.isStopping()
        && Long.toHexString(view.fingerprint()).equals(known)) {
      Runnable again = () -> announceRing(exchange, known, holdMillis - CHECK_MILLIS);
      var unused = connection.loop().schedule(again, CHECK_MILLIS, MILLISECONDS);
    } else {
      exchange.reply(json(view.toAnnouncement()));
    }
  }

  void cachedBytes(Exchange exchange, ObjectRef object) {
    IoPool pool = backend.resources().diskPool();
    exchange.replyWhenDone(
        backend
            .router()
            .stat(object, exchange.revalidates(), exchange.connection.loop())
            .thenCompose(version -> pool.submit(() -> countOwnedPages(version))));
  }

  private Reply countOwnedPages(Snapshot version) {
    ClusterView view = backend.view().get();
    long cached =
        backend
            .cache()
            .cachedBytes(
                version,
                stripe -> {
                  Worker owner = view.owner(version.locationHash(), stripe);
                  return owner != null && owner.id().equals(backend.self());
                });
    String body = "{\"size\":" + version.info().size() + ",\"cachedBytes\":" + cached + "}";
    return json(body.getBytes(UTF_8));
  }

  private static Reply json(byte[] body) {
    return new Reply(200, "application/json", body);
  }
}
