package io.ringcache.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ringcache.config.Values;
import io.ringcache.control.insight.v1.CachedBytes;
import io.ringcache.control.insight.v1.StripesOfVersion;
import io.ringcache.control.insight.v1.TrafficRequest;
import io.ringcache.control.insight.v1.WorkerInsightGrpc;
import io.ringcache.membership.ClusterState;
import io.ringcache.membership.ClusterStore;
import io.ringcache.membership.Worker;
import io.ringcache.mount.MountTable;
import io.ringcache.mount.MountedKey;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import io.ringcache.ring.Placement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** What the ring page shows beyond the commands' reports. */
public final class Insight {
  private static final int MAX_STRIPES = 1024;

  private final ClusterStore store;
  private final WorkerPoll poll;

  Insight(ClusterStore store, WorkerPoll poll) {
    this.store = store;
    this.poll = poll;
  }

  /** The running totals of each worker that answers. */
  public JsonNode traffic() throws InterruptedException {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    ObjectNode workers = json.putObject("workers");
    poll.ask(
            store.workers(),
            (worker, channel) ->
                WorkerInsightGrpc.newFutureStub(channel)
                    .countTraffic(TrafficRequest.getDefaultInstance()),
            WorkerPoll.REPORT_LIMIT)
        .forEach(
            (id, traffic) ->
                workers
                    .putObject(id.toString())
                    .put("readBytes", traffic.getReadBytes())
                    .put("hitBytes", traffic.getHitBytes())
                    .put("fallbacks", traffic.getFallbacks())
                    .put("uptimeMillis", traffic.getUptimeMillis()));
    return json;
  }

  /** The owners of a file's stripes from one on, and what each holds of the current version. */
  public JsonNode stripes(String path, long first) throws InterruptedException {
    ClusterState state = store.read();
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    StripesOfVersion version = currentVersion(state, path, json);
    long stripeBytes = version.getStripeBytes();
    long size = version.getObjectSize();
    long count = Math.ceilDiv(size, stripeBytes);
    long locationHash = Placement.locationHash(version.getLocation());

    Map<Worker, List<Long>> offsets = new HashMap<>();
    Map<Long, ObjectNode> rows = new HashMap<>();
    ArrayNode list = json.put("size", size).put("stripeCount", count).putArray("stripes");
    for (long stripe = first; stripe < count && list.size() < MAX_STRIPES; stripe++) {
      Worker owner = state.view().owner(locationHash, stripe);
      if (owner == null) {
        throw new OperationException("The ring has no workers.");
      }
      long offset = stripe * stripeBytes;
      offsets.computeIfAbsent(owner, unused -> new ArrayList<>()).add(offset);
      rows.put(
          offset,
          list.addObject()
              .put("offset", offset)
              .put("length", Math.min(stripeBytes, size - offset))
              .put("workerId", owner.id().toString())
              .put("address", owner.dataAddress())
              .put("status", owner.status().name())
              .putNull("cachedBytes"));
    }

    Map<UUID, CachedBytes> answers =
        poll.ask(
            List.copyOf(offsets.keySet()),
            (owner, channel) ->
                WorkerInsightGrpc.newFutureStub(channel)
                    .countCached(
                        version.toBuilder()
                            .addAllOffsets(offsets.getOrDefault(owner, List.of()))
                            .build()),
            WorkerPoll.REPORT_LIMIT);
    offsets.forEach(
        (owner, owned) -> {
          CachedBytes answer = answers.getOrDefault(owner.id(), CachedBytes.getDefaultInstance());
          for (int i = 0; i < answer.getBytesCount(); i++) {
            Objects.requireNonNull(rows.get(owned.get(i))).put("cachedBytes", answer.getBytes(i));
          }
        });
    return json;
  }

  private StripesOfVersion currentVersion(ClusterState state, String path, ObjectNode json) {
    try (MountTable mounts = new MountTable(store.secret())) {
      mounts.update(state.mounts());
      MountedKey file =
          mounts
              .resolve(path)
              .orElseThrow(() -> new IllegalArgumentException("it is outside every mount"));
      if (file.key().isEmpty()) {
        throw new IllegalArgumentException("it is a mount, not a file");
      }
      ObjectInfo info = file.mount().ufs().stat(file.key());
      json.put("path", file.path());
      return StripesOfVersion.newBuilder()
          .setLocation(file.mount().location(file.key()))
          .setEtag(info.etag())
          .setObjectSize(info.size())
          .setStripeBytes(state.view().settings().stripeBytes())
          .build();
    } catch (ReadException | IllegalArgumentException e) {
      throw new OperationException(
          "Cannot look up %s: %s".formatted(Values.quote(path), e.getMessage()), e);
    }
  }
}
