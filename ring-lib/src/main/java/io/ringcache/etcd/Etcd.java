package io.ringcache.etcd;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.Event;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.LeaseGrantRequest;
import io.etcd.jetcd.api.LeaseGrpc;
import io.etcd.jetcd.api.LeaseKeepAliveRequest;
import io.etcd.jetcd.api.LeaseKeepAliveResponse;
import io.etcd.jetcd.api.LeaseRevokeRequest;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RangeResponse;
import io.etcd.jetcd.api.TxnRequest;
import io.etcd.jetcd.api.WatchGrpc;
import io.etcd.jetcd.api.WatchRequest;
import io.etcd.jetcd.api.WatchResponse;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.stub.ClientCalls;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * One cluster's keys in etcd, under {@code /ringcache/NAME/}. Every call blocks, has a deadline,
 * and throws {@link EtcdException} when no endpoint can carry it out. Safe for any thread.
 */
public final class Etcd implements AutoCloseable {
  /** Keys that start with this are listed and watched only through {@link #only}. */
  public static final String ASIDE = "~";

  private static final int PAGE_KEYS = 500;

  /**
   * How long calls wait. Each endpoint is tried at least once.
   *
   * @param firstTry the limit of the very first try, which also loads the network stack
   * @param keepTrying for how long a call goes round the endpoints again
   */
  public record Patience(Duration firstTry, Duration eachTry, Duration keepTrying) {
    private static final Duration LONGEST_TRY = Duration.ofSeconds(3);

    /** Rides out an election, and gives up well within ten seconds. */
    public static Patience ofCommand(Settings settings) {
      long endpoints = settings.get(Keys.ETCD_ENDPOINTS).size();
      Duration each = Duration.ofMillis(Math.min(LONGEST_TRY.toMillis(), 5000 / endpoints));
      return new Patience(LONGEST_TRY, each, Duration.ofSeconds(2));
    }

    /** Leaves a frozen member in time to renew a lease with another. */
    public static Patience ofService(Settings settings) {
      long quarter = settings.get(Keys.FAILURE_TIMEOUT).toMillis() / 4;
      Duration each = Duration.ofMillis(Math.clamp(quarter, 1000, LONGEST_TRY.toMillis()));
      return new Patience(LONGEST_TRY, each, Duration.ZERO);
    }
  }

  /** Every key, as of one revision. */
  public record Listing(long revision, List<Entry> entries) {}

  /** Receives a watch's events on a network thread, so it must not block. */
  public interface Observer {
    /** The keys written or deleted (empty) up to a revision. */
    void changed(long revision, Map<String, Optional<Entry>> changes);

    void ended();
  }

  /** A running watch. */
  public interface Watch extends AutoCloseable {
    @Override
    void close();
  }

  private final Endpoints endpoints;
  private final String prefix;
  private final ByteString firstKey;
  private final ByteString endKey;

  /** Connects on the first call. */
  public Etcd(Settings settings, Patience patience) {
    endpoints = new Endpoints(settings, patience);
    prefix = prefixOf(settings);
    firstKey = ByteString.copyFromUtf8(prefix);
    endKey = ByteString.copyFromUtf8(prefix + ASIDE);
  }

  static String prefixOf(Settings settings) {
    return "/ringcache/" + settings.get(Keys.CLUSTER_NAME) + "/";
  }

  private Etcd(Etcd whole, String keyStart) {
    endpoints = whole.endpoints;
    prefix = whole.prefix;
    firstKey = ByteString.copyFromUtf8(prefix + keyStart);
    endKey = firstKey.concat(ByteString.copyFrom(new byte[] {(byte) 0xff}));
  }

  /** Lists and watches just the keys that start so. It shares this connection: do not close it. */
  public Etcd only(String keyStart) {
    return new Etcd(this, keyStart);
  }

  public String prefix() {
    return prefix;
  }

  public Listing list() {
    List<Entry> entries = new ArrayList<>();
    RangeRequest.Builder request = everyKey().setLimit(PAGE_KEYS);
    while (true) {
      RangeResponse page = range(request.build());
      if (request.getRevision() == 0) {
        request.setRevision(page.getHeader().getRevision());
      }
      page.getKvsList().forEach(pair -> entries.add(entry(pair)));
      if (!page.getMore()) {
        return new Listing(request.getRevision(), entries);
      }
      ByteString last = page.getKvs(page.getKvsCount() - 1).getKey();
      request.setKey(last.concat(ByteString.copyFrom(new byte[1])));
    }
  }

  /** Whether a copy with this revision and number of keys is still right. The answer is small. */
  public boolean isCurrent(long revision, int keys) {
    RangeResponse newer =
        range(everyKey().setMinModRevision(revision + 1).setKeysOnly(true).setLimit(1).build());
    // The count ignores the filter.
    return newer.getKvsCount() == 0
        && newer.getCount() == keys
        && newer.getHeader().getRevision() >= revision;
  }

  public Transaction transaction() {
    return new Transaction(prefix);
  }

  /** False if a condition failed, perhaps because an earlier try of this very call got through. */
  public boolean commit(Transaction transaction) {
    TxnRequest request = transaction.toRequest();
    return endpoints.call(channel -> KVGrpc.newFutureStub(channel).txn(request)).getSucceeded();
  }

  /** Grants a lease, for a time that is rounded up to whole seconds. */
  public long grant(Duration timeToLive) {
    LeaseGrantRequest request =
        LeaseGrantRequest.newBuilder().setTTL(Math.ceilDiv(timeToLive.toMillis(), 1000)).build();
    return endpoints.call(channel -> LeaseGrpc.newFutureStub(channel).leaseGrant(request)).getID();
  }

  /** False if the lease has ended. */
  public boolean renew(long lease) {
    LeaseKeepAliveRequest request = LeaseKeepAliveRequest.newBuilder().setID(lease).build();
    LeaseKeepAliveResponse response =
        endpoints.call(
            channel ->
                ClientCalls.futureUnaryCall(
                    channel.newCall(LeaseGrpc.getLeaseKeepAliveMethod(), CallOptions.DEFAULT),
                    request));
    return response.getTTL() > 0;
  }

  public void revoke(long lease) {
    LeaseRevokeRequest request = LeaseRevokeRequest.newBuilder().setID(lease).build();
    endpoints.call(channel -> LeaseGrpc.newFutureStub(channel).leaseRevoke(request));
  }

  /** Watches every key for changes after a revision. Once it has ended, list and watch again. */
  public Watch watch(long afterRevision, Observer observer) {
    WatchRequest.Builder request = WatchRequest.newBuilder();
    request
        .getCreateRequestBuilder()
        .setKey(firstKey)
        .setRangeEnd(endKey)
        .setStartRevision(afterRevision + 1);
    return endpoints.call(
        channel -> {
          WatchStream stream =
              new WatchStream(
                  channel.newCall(WatchGrpc.getWatchMethod(), CallOptions.DEFAULT), observer);
          stream.call.start(stream, new Metadata());
          stream.call.sendMessage(request.build());
          stream.call.request(Integer.MAX_VALUE);
          return stream.created;
        });
  }

  private final class WatchStream extends ClientCall.Listener<WatchResponse> implements Watch {
    final ClientCall<WatchRequest, WatchResponse> call;
    final CompletableFuture<Watch> created = new CompletableFuture<>();
    private final Observer observer;
    private boolean live;

    WatchStream(ClientCall<WatchRequest, WatchResponse> call, Observer observer) {
      this.call = call;
      this.observer = observer;
    }

    @Override
    public void onMessage(WatchResponse response) {
      if (response.getCanceled()) {
        onClose(Status.UNAVAILABLE.withDescription(response.getCancelReason()), new Metadata());
        close();
      } else if (response.getCreated()) {
        live = created.complete(this);
      } else if (live && response.getEventsCount() > 0) {
        Map<String, Optional<Entry>> changes = new HashMap<>();
        long revision = 0;
        for (Event event : response.getEventsList()) {
          Entry entry = entry(event.getKv());
          boolean deleted = event.getType() == Event.EventType.DELETE;
          changes.put(entry.key(), deleted ? Optional.empty() : Optional.of(entry));
          revision = entry.revision();
        }
        observer.changed(revision, changes);
      }
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
      created.completeExceptionally(status.asException());
      if (live) {
        observer.ended();
      }
    }

    @Override
    public synchronized void close() {
      call.cancel("the watch is closed", null);
    }
  }

  private RangeRequest.Builder everyKey() {
    return RangeRequest.newBuilder().setKey(firstKey).setRangeEnd(endKey);
  }

  private RangeResponse range(RangeRequest request) {
    return endpoints.call(channel -> KVGrpc.newFutureStub(channel).range(request));
  }

  private Entry entry(KeyValue pair) {
    return new Entry(
        pair.getKey().toStringUtf8().substring(prefix.length()),
        pair.getValue().toByteArray(),
        pair.getModRevision(),
        pair.getLease());
  }

  @Override
  public void close() {
    endpoints.close();
  }
}
