package io.ringcache.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ringcache.control.handoff.v1.WorkerForecast;
import io.ringcache.membership.ClusterState;
import io.ringcache.membership.ClusterView;
import io.ringcache.membership.Worker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** What a change of the ring would do to each worker's share and cache. */
public final class PlanReport implements Report {
  /** About what a worker that does not exist yet will be able to use of its capacity. */
  private static final double USABLE_SHARE = 0.95;

  /**
   * One worker's part.
   *
   * @param answered false for a registered worker whose cache is unknown
   */
  private record Row(
      Worker worker,
      boolean isNew,
      boolean answered,
      double shareBefore,
      double shareAfter,
      long givesBytes,
      long takesBytes,
      long cachedAfterBytes,
      long droppedBytes) {}

  private final List<Row> rows = new ArrayList<>();

  PlanReport(ClusterState now, ClusterView future, Map<UUID, WorkerForecast> forecasts) {
    Map<String, Long> incoming = new HashMap<>();
    forecasts
        .values()
        .forEach(
            f ->
                f.getOutgoingBytesMap()
                    .forEach((id, bytes) -> incoming.merge(id, bytes, Long::sum)));
    Map<UUID, Double> before = shares(now.view());
    Map<UUID, Double> after = shares(future);
    Map<UUID, Worker> workers = new LinkedHashMap<>();
    now.workers().forEach(worker -> workers.put(worker.id(), worker));
    Set<UUID> registered = Set.copyOf(workers.keySet());
    future.workers().forEach(worker -> workers.putIfAbsent(worker.id(), worker));
    for (Worker worker : workers.values()) {
      UUID id = worker.id();
      WorkerForecast forecast =
          forecasts.getOrDefault(
              id,
              WorkerForecast.newBuilder()
                  .setUsableBytes((long) (worker.capacityBytes() * USABLE_SHARE))
                  .build());
      long takes = incoming.getOrDefault(id.toString(), 0L);
      long wanted = forecast.getStayingBytes() + takes;
      long dropped = Math.clamp(wanted - forecast.getUsableBytes(), 0, takes);
      rows.add(
          new Row(
              worker,
              !registered.contains(id),
              !registered.contains(id) || forecasts.containsKey(id),
              before.getOrDefault(id, 0.0),
              after.getOrDefault(id, 0.0),
              forecast.getOutgoingBytesMap().values().stream().mapToLong(bytes -> bytes).sum(),
              takes,
              wanted - dropped,
              dropped));
    }
  }

  private static Map<UUID, Double> shares(ClusterView view) {
    Map<UUID, Double> shares = new HashMap<>();
    for (int i = 0; i < view.workers().size(); i++) {
      shares.put(view.workers().get(i).id(), view.ring().share(i));
    }
    return shares;
  }

  public long movedBytes() {
    return rows.stream().mapToLong(Row::givesBytes).sum();
  }

  /** About how many bytes of their coldest pages the receivers will evict. */
  public long droppedBytes() {
    return rows.stream().mapToLong(Row::droppedBytes).sum();
  }

  /** The totals, in a sentence or two. */
  public String summary() {
    if (rows.stream().allMatch(row -> row.shareAfter() == 0)) {
      return "No worker will be left to take the cache, so every read will go to the UFS.";
    }
    String moved = Sizes.rounded(movedBytes()) + " will move";
    return droppedBytes() == 0
        ? moved + ", and it all fits."
        : "%s. It does not all fit: about %s of the coldest pages will be dropped."
            .formatted(moved, Sizes.rounded(droppedBytes()));
  }

  @Override
  public String text() {
    Table table =
        new Table(
            "WorkerID",
            "Host",
            "ShareNow",
            "ShareAfter",
            "Gives",
            "Takes",
            "CachedAfter",
            "Capacity",
            "Dropped");
    for (Row row : rows) {
      table.add(
          row.worker().id().toString(),
          row.isNew() ? "(new)" : row.worker().host(),
          RingReport.percent(row.shareBefore()),
          RingReport.percent(row.shareAfter()),
          row.answered() ? Sizes.rounded(row.givesBytes()) : "-",
          Sizes.rounded(row.takesBytes()),
          row.answered() ? Sizes.rounded(row.cachedAfterBytes()) : "-",
          Sizes.rounded(row.worker().capacityBytes()),
          Sizes.rounded(row.droppedBytes()));
    }
    StringBuilder text = new StringBuilder(table + "\n" + summary() + "\n");
    if (rows.stream().anyMatch(Row::isNew)) {
      text.append("A new worker with another UUID gets other pages, and about as many.\n");
    }
    if (!rows.stream().allMatch(Row::answered)) {
      text.append(
          "The workers marked - are stopped or did not answer, so their pages are not counted.\n");
    }
    return text.toString();
  }

  @Override
  public JsonNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("movedBytes", movedBytes())
        .put("droppedBytes", droppedBytes())
        .put("fits", droppedBytes() == 0);
    ArrayNode list = json.putArray("workers");
    for (Row row : rows) {
      list.addObject()
          .put("id", row.worker().id().toString())
          .put("new", row.isNew())
          .put("answered", row.answered())
          .put("capacityBytes", row.worker().capacityBytes())
          .put("shareBefore", row.shareBefore())
          .put("shareAfter", row.shareAfter())
          .put("givesBytes", row.givesBytes())
          .put("takesBytes", row.takesBytes())
          .put("cachedAfterBytes", row.cachedAfterBytes())
          .put("droppedBytes", row.droppedBytes());
    }
    return json;
  }
}
