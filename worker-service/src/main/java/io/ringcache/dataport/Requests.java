package io.ringcache.dataport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.MeterRegistry;
import io.ringcache.fill.LocalSource;
import io.ringcache.http.HeaderName;
import io.ringcache.http.MalformedHttpException;
import io.ringcache.http.UriPaths;
import io.ringcache.membership.ClusterView;
import io.ringcache.mount.Mount;
import io.ringcache.mount.MountTable;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.peer.PeerProtocol;
import io.ringcache.routing.ObjectRef;
import io.ringcache.routing.Router;
import io.ringcache.s3.BucketOperations;
import io.ringcache.s3.ObjectRequests;
import io.ringcache.s3.Query;
import io.ringcache.s3.Refusal;
import io.ringcache.s3.Reply;
import io.ringcache.s3.S3Error;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;

/** Works out what a request asks for and who asks, and hands it to what answers it. */
public final class Requests {
  /** S3's own limit. */
  private static final int MAX_KEY_BYTES = 1024;

  /** What requests are answered from. */
  public record Backend(
      UUID self,
      Supplier<ClusterView> view,
      MountTable mounts,
      Router router,
      LocalSource cache,
      LocalSource.Resources resources) {}

  final SlowReaders slowReaders = new SlowReaders();
  private final Backend backend;
  private final Access access;
  private final ReadMetrics metrics;
  private final CommonHeaders commonHeaders;
  private final ClusterEndpoints endpoints;

  public Requests(Backend backend, Access access, MeterRegistry registry) {
    this.backend = backend;
    this.access = access;
    metrics = new ReadMetrics(registry);
    commonHeaders = new CommonHeaders(backend.view());
    endpoints = new ClusterEndpoints(backend);
  }

  PortRules portRules() {
    return access.port;
  }

  Exchange newExchange(ClientConnection connection) {
    return new Exchange(connection, commonHeaders);
  }

  void answer(Exchange exchange) {
    try {
      exchange.readRequestLine();
      String proof = exchange.request().get(PeerProtocol.PROOF);
      if (proof != null) {
        answerWorker(exchange, proof);
      } else if (exchange.rawPath().equals(PeerProtocol.PING_PATH)
          && access.virtualHosts.bucketOf(exchange.request()) == null) {
        answerPing(exchange);
      } else {
        answerClient(exchange);
      }
    } catch (MalformedHttpException e) {
      exchange.refuseUnreadable(e);
    } catch (Refusal refusal) {
      exchange.refuse(refusal);
    } catch (ReadException failure) {
      exchange.fail(failure);
    }
  }

  private static void answerPing(Exchange exchange) {
    exchange.begin(200).header(HeaderName.CONTENT_LENGTH, 0);
    exchange.finish();
  }

  private void answerClient(Exchange exchange) throws Refusal, ReadException {
    Grant grant = access.admitClient(exchange);
    String hostBucket = access.virtualHosts.bucketOf(exchange.request());
    String path =
        hostBucket == null ? decodedPath(exchange) : "/" + hostBucket + decodedPath(exchange);
    Query query = Query.parse(exchange.rawQuery());
    if (backend.view().get().workers().isEmpty() && backend.mounts().all().isEmpty()) {
      // "No such bucket" would be a guess, and clients take a 404 as final.
      throw new ReadException(Reason.PEER_FAILED, "This worker has not joined its cluster yet.");
    }
    if (path.startsWith(ClusterEndpoints.OBJECT_PREFIX)) {
      endpoints.cachedBytes(
          exchange, objectAt(path, ClusterEndpoints.OBJECT_PREFIX.length(), grant));
      return;
    }
    if (path.startsWith(ClusterEndpoints.PREFIX)) {
      endpoints.answer(exchange, path, query, grant);
      return;
    }
    exchange.timeWith(metrics);
    int slash = path.indexOf('/', 1);
    if (slash < 0 || slash == path.length() - 1) {
      answerBucket(exchange, path.substring(1, slash < 0 ? path.length() : slash), query, grant);
      return;
    }
    Map<String, String> overrides = ObjectRequests.checkRead(exchange.method(), query);
    int part = query.isEmpty() ? 0 : ObjectRequests.partNumber(query);
    var response =
        new ClientResponse(
            exchange, backend.router(), metrics, objectAt(path, 1, grant), overrides);
    if (part == 0) {
      response.start();
    } else {
      response.startPart(part);
    }
  }

  private void answerBucket(Exchange exchange, String bucket, Query query, Grant grant)
      throws Refusal {
    if (!bucket.isEmpty()) {
      grant.require(bucket);
    }
    String method = exchange.method();
    if (exchange.isHead()) {
      // HeadBucket never asks the UFS, and is how clients learn the region.
      Reply reply = BucketOperations.handle(method, bucket, query, backend.mounts(), grant::covers);
      exchange.begin(reply.status()).header("x-amz-bucket-region", BucketOperations.REGION);
      exchange.finish(reply);
      return;
    }
    exchange.replyWhenDone(
        backend
            .resources()
            .ufsPool()
            .submit(
                () ->
                    BucketOperations.handle(
                        method, bucket, query, backend.mounts(), grant::covers)));
  }

  /** Whatever keeps this worker from serving is its own failure, so that the sender falls back. */
  private void answerWorker(Exchange exchange, String proof)
      throws MalformedHttpException, Refusal, ReadException {
    if (!access.admitsWorker(exchange.connection, proof)) {
      exchange.fail(
          S3Error.ACCESS_DENIED,
          new ReadException(Reason.PEER_FAILED, "The proof of the cluster's secret is wrong."));
      return;
    }
    if (exchange.rawPath().equals(PeerProtocol.PING_PATH)) {
      answerPing(exchange);
      return;
    }
    if (exchange.rawPath().equals(PageAsk.PATH)) {
      new PageResponse(exchange, PageAsk.parse(Query.parse(exchange.rawQuery())), backend).start();
      return;
    }
    ObjectRef object;
    try {
      object = objectAt(decodedPath(exchange), 1, Grant.ALL);
    } catch (ReadException unknownMount) {
      throw new ReadException(Reason.PEER_FAILED, "This worker does not have that mount.");
    }
    String mount = exchange.request().get(PeerProtocol.MOUNT);
    if (!Long.toHexString(object.mount().fingerprint()).equals(mount)) {
      throw new ReadException(Reason.PEER_FAILED, "This worker's mount points elsewhere.");
    }
    PeerResponse.answer(exchange, object, backend.cache(), backend.resources().metadata());
  }

  private static String decodedPath(Exchange exchange) throws Refusal {
    try {
      return UriPaths.decode(exchange.rawPath());
    } catch (MalformedHttpException e) {
      throw new Refusal(S3Error.INVALID_URI, String.valueOf(e.getMessage()));
    }
  }

  /** The object that a path names, with its bucket at {@code start}. */
  private ObjectRef objectAt(String path, int start, Grant grant) throws Refusal, ReadException {
    int slash = path.indexOf('/', start);
    String bucket = slash < 0 ? "" : path.substring(start, slash);
    grant.require(bucket);
    Mount mount = backend.mounts().find(bucket);
    if (mount == null) {
      throw new ReadException(
          Reason.NO_SUCH_MOUNT, "No mount has this name. `ringcache mount list` shows them.");
    }
    String key = path.substring(slash + 1);
    if (key.length() > MAX_KEY_BYTES / 3 && key.getBytes(UTF_8).length > MAX_KEY_BYTES) {
      throw new Refusal(S3Error.KEY_TOO_LONG, "A key has at most " + MAX_KEY_BYTES + " bytes.");
    }
    return new ObjectRef(mount, key);
  }
}
