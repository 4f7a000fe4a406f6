package io.ringcache.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ringcache.config.Values;
import io.ringcache.control.handoff.v1.WorkerProgress;
import io.ringcache.membership.ClusterView;
import io.ringcache.membership.Worker;
import io.ringcache.ring.Provider;
import io.ringcache.ring.RingSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The ring's settings and how it is shared out.
 *
 * @param handoff of every registered worker
 * @param lostWorkers how many left the ring without a drain or a removal
 */
public record RingReport(ClusterView view, HandoffState handoff, int lostWorkers)
    implements Report {
  @Override
  public String text() {
    RingSettings settings = view.settings();
    Table summary = new Table("Mode", mode());
    summary.add("Provider", settings.provider().name());
    summary.add(
        "Virtual nodes",
        settings.tokensPerWorker()
            + (settings.provider() == Provider.CAPACITY
                ? " for each "
                    + Values.formatSize(settings.referenceCapacityBytes())
                    + " of capacity"
                : " for each worker"));
    summary.add("Stripe size", Values.formatSize(settings.stripeBytes()));
    summary.add("Page size", Values.formatSize(settings.pageBytes()));
    summary.add("Imbalance", String.format(Locale.ROOT, "%.3f", view.ring().imbalance()));

    summary.add(
        "Handoff",
        handoff.pendingWorkers() == 0
            ? "none"
            : "%s still to move; workers not done: %d"
                .formatted(Sizes.rounded(handoff.pendingBytes()), handoff.pendingWorkers()));

    Table members =
        new Table(
            "WorkerID", "Address", "Status", "Share", "FairShare", "Cached", "Capacity", "ToMove");
    for (Row row : rows()) {
      Worker worker = row.worker();
      members.add(
          worker.id().toString(),
          worker.dataAddress(),
          worker.status().name(),
          percent(row.share()),
          percent(row.fairShare()),
          answer(worker).map(a -> Sizes.rounded(a.getCachedBytes())).orElse("-"),
          Sizes.rounded(worker.capacityBytes()),
          answer(worker).map(a -> Sizes.rounded(a.getPendingBytes())).orElse("-"));
    }
    StringBuilder text = new StringBuilder(summary + "\n");
    text.append(rows().isEmpty() ? "The ring has no workers.\n" : members);
    handoff.obstacles().forEach(line -> text.append(line).append('\n'));
    return text.toString();
  }

  private record Row(Worker worker, double share, double fairShare) {}

  /** The ring's members, and then the workers that are draining or drained. */
  private List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < view.workers().size(); i++) {
      rows.add(new Row(view.workers().get(i), view.ring().share(i), view.ring().fairShare(i)));
    }
    handoff.workers().stream()
        .filter(worker -> worker.isRunning() && !worker.isOnline())
        .forEach(worker -> rows.add(new Row(worker, 0, 0)));
    return rows;
  }

  private Optional<WorkerProgress> answer(Worker worker) {
    return Optional.ofNullable(handoff.answers().get(worker.id()));
  }

  @Override
  public JsonNode json() {
    RingSettings settings = view.settings();
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.putObject("settings")
        .put("mode", mode())
        .put("provider", settings.provider().name())
        .put("virtualNodes", settings.tokensPerWorker())
        .put("referenceCapacityBytes", settings.referenceCapacityBytes())
        .put("stripeBytes", settings.stripeBytes())
        .put("pageBytes", settings.pageBytes());
    json.put("imbalance", view.ring().imbalance()).put("offlineShare", view.offlineShare());
    json.put("lostWorkers", lostWorkers);
    ArrayNode obstacles =
        json.putObject("handoff")
            .put("pendingWorkers", handoff.pendingWorkers())
            .put("pendingBytes", handoff.pendingBytes())
            .putArray("obstacles");
    handoff.obstacles().forEach(obstacles::add);
    ArrayNode list = json.putArray("workers");
    for (Row row : rows()) {
      Optional<WorkerProgress> answer = answer(row.worker());
      NodesReport.describe(row.worker(), list.addObject())
          .put("share", row.share())
          .put("fairShare", row.fairShare())
          .put("cachedBytes", answer.map(WorkerProgress::getCachedBytes).orElse(null))
          .put("toMoveBytes", answer.map(WorkerProgress::getPendingBytes).orElse(null));
    }
    return json;
  }

  private String mode() {
    return view.settings().dynamic() ? "dynamic" : "static";
  }

  static String percent(double share) {
    return String.format(Locale.ROOT, "%.2f%%", 100 * share);
  }
}
