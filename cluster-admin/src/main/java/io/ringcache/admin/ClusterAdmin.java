package io.ringcache.admin;

import io.ringcache.config.Settings;
import io.ringcache.control.ControlClient;
import io.ringcache.membership.ClusterState;
import io.ringcache.membership.ClusterStore;
import io.ringcache.membership.Survey;
import io.ringcache.membership.Worker;
import java.util.List;
import java.util.UUID;

/**
 * Operations on one cluster. They go to etcd and the workers, and need no coordinator. Each blocks
 * for a bounded time, and whatever it throws has a message for the user.
 */
public final class ClusterAdmin implements AutoCloseable {
  private final ClusterStore store;
  private final ControlClient caller;

  private ClusterAdmin(ClusterStore store, ControlClient caller) {
    this.store = store;
    this.caller = caller;
  }

  public static ClusterAdmin connect(Settings settings) {
    ClusterStore store = ClusterStore.open(settings);
    return new ClusterAdmin(store, new ControlClient(settings, store.secret()));
  }

  /** Throws if the cluster's records cannot be read with these settings. */
  public static void checkEtcd(Settings settings) {
    try (ClusterStore store = ClusterStore.open(settings)) {
      store.workers();
    }
  }

  public Mounts mounts() {
    return new Mounts(store);
  }

  public NodesReport nodes() {
    return new NodesReport(store.workers());
  }

  public RingReport ring() throws InterruptedException {
    Survey survey = store.survey();
    ClusterState state = survey.state();
    List<Worker> workers = state.workers();
    return new RingReport(
        state.view(),
        new HandoffState(state.view().layout(), workers, poll().progress(workers)),
        survey.lostFromRing().size());
  }

  public Insight insight() {
    return new Insight(store, poll());
  }

  public Survey survey() {
    return store.survey();
  }

  public WorkerPoll poll() {
    return new WorkerPoll(caller);
  }

  public RingAdmin ringChanges() {
    return new RingAdmin(store, poll());
  }

  /** Deregisters a worker that is not running, and returns a line for the user. */
  public String removeWorker(UUID id) {
    return switch (removeWorkerIfStopped(id)) {
      case REMOVED -> "Removed worker " + id + ".";
      case NOT_REGISTERED -> "Worker " + id + " is not registered, so there is nothing to remove.";
      case STILL_RUNNING ->
          throw new OperationException(
              "Worker %s is still running. First stop it, on its host: ringcache process stop worker"
                  .formatted(id));
    };
  }

  public ClusterStore.Removal removeWorkerIfStopped(UUID id) {
    return store.removeWorker(id, caller);
  }

  @Override
  public void close() {
    store.close();
  }
}
