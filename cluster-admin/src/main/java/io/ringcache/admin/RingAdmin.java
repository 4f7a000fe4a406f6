package io.ringcache.admin;

import com.google.protobuf.ByteString;
import io.ringcache.control.handoff.v1.ForecastRequest;
import io.ringcache.control.handoff.v1.PageHandoffGrpc;
import io.ringcache.membership.ClusterState;
import io.ringcache.membership.ClusterStore;
import io.ringcache.membership.ClusterView;
import io.ringcache.membership.RingChanges;
import io.ringcache.membership.RingEdit;
import io.ringcache.membership.Worker;
import io.ringcache.membership.WorkerStatus;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Previews and makes changes of the ring, and follows the handoff that they bring. */
public final class RingAdmin {
  /** Each worker goes through all its pages. */
  private static final Duration FORECAST_LIMIT = Duration.ofMinutes(10);

  private static final Duration DRAIN_POLL = Duration.ofMillis(250);

  /**
   * A change to preview.
   *
   * @param addedCapacityBytes for each added worker; 0 for that of a typical present one
   */
  public record Proposal(
      RingEdit edit, Set<UUID> added, long addedCapacityBytes, Set<UUID> removed) {
    public static Proposal ofRemoval(Set<UUID> workers) {
      return new Proposal(RingEdit.NONE, Set.of(), 0, workers);
    }
  }

  private final ClusterStore store;
  private final RingChanges changes;
  private final WorkerPoll poll;

  RingAdmin(ClusterStore store, WorkerPoll poll) {
    this.store = store;
    this.changes = new RingChanges(store);
    this.poll = poll;
  }

  /** Changes nothing. */
  public PlanReport plan(Proposal proposal) throws InterruptedException {
    ClusterState now = store.read();
    long capacity =
        proposal.addedCapacityBytes() > 0 ? proposal.addedCapacityBytes() : medianCapacity(now);
    List<Worker> added =
        proposal.added().stream()
            .map(id -> new Worker(id, "new", 0, 0, capacity, WorkerStatus.OFFLINE))
            .toList();
    ClusterView future = changes.preview(proposal.edit(), added, proposal.removed());
    ForecastRequest request =
        ForecastRequest.newBuilder().setRing(ByteString.copyFrom(future.toAnnouncement())).build();
    // A frozen worker is found out in seconds, and not by the long limit of a forecast.
    Set<UUID> answering = poll.progress(now.workers()).keySet();
    List<Worker> asked = now.workers().stream().filter(w -> answering.contains(w.id())).toList();
    return new PlanReport(
        now,
        future,
        poll.ask(
            asked,
            (worker, channel) -> PageHandoffGrpc.newFutureStub(channel).forecast(request),
            FORECAST_LIMIT));
  }

  private static long medianCapacity(ClusterState state) {
    return state.workers().stream()
        .mapToLong(Worker::capacityBytes)
        .sorted()
        .skip(state.workers().size() / 2)
        .findFirst()
        .orElse(state.view().settings().referenceCapacityBytes());
  }

  /** Returns a line for the user. */
  public String set(RingEdit edit) {
    return changes.set(edit)
        ? "Changed the ring. The cache follows it; `ringcache info ring` shows what is still to move."
        : "The ring has these settings already.";
  }

  /** Returns at once. The drain goes on by itself. */
  public void startDrain(Set<UUID> workers, boolean force) {
    changes.startDrain(workers, force);
  }

  public void cancelDrain(Set<UUID> workers) {
    changes.cancelDrain(workers);
  }

  /** Waits for as long as it takes, and throws if a worker stops or its drain is cancelled. */
  public void awaitDrained(Set<UUID> workers, Consumer<HandoffState> onProgress)
      throws InterruptedException {
    Set<UUID> left = new HashSet<>(workers);
    while (true) {
      Map<UUID, Worker> registered = new HashMap<>();
      store.workers().forEach(worker -> registered.put(worker.id(), worker));
      left.removeIf(id -> isDrained(id, registered.get(id)));
      if (left.isEmpty()) {
        return;
      }
      List<Worker> draining =
          registered.values().stream().filter(w -> left.contains(w.id())).toList();
      onProgress.accept(new HandoffState("", draining, poll.progress(draining)));
      Thread.sleep(DRAIN_POLL);
    }
  }

  private static boolean isDrained(UUID id, @Nullable Worker worker) {
    // Only a drained worker takes its record with it. Any other is OFFLINE first.
    return switch (worker == null ? WorkerStatus.DRAINED : worker.status()) {
      case DRAINED -> true;
      case DRAINING -> false;
      case ONLINE -> throw new OperationException("The drain of worker " + id + " was cancelled.");
      case OFFLINE ->
          throw new OperationException(
              "Worker %s stopped before it was drained. Start it, and run this command again."
                  .formatted(id));
    };
  }
}
