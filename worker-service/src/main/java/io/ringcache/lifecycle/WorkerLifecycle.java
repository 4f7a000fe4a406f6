package io.ringcache.lifecycle;

import com.google.common.util.concurrent.Uninterruptibles;
import io.quarkus.arc.Arc;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.membership.ClusterState;
import io.ringcache.membership.ClusterView;
import io.ringcache.membership.Membership;
import io.ringcache.membership.Worker;
import io.ringcache.membership.WorkerStatus;
import io.ringcache.mount.MountSpec;
import io.ringcache.pagestore.PageStore;
import io.ringcache.runtime.ServiceContext;
import io.ringcache.trust.Access;
import io.ringcache.trust.ClusterSecret;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A worker's way into the ring and out of it.
 *
 * <p>The start has two steps, because the data port needs the view, and others must not be sent to
 * a port that is not open: {@link #open} once the store is open, and {@link #join} once the port
 * is.
 */
public final class WorkerLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerLifecycle.class);

  private final ServiceContext context;
  private final Worker self;
  private final Membership membership;

  /** Settles the worker's identity, and loads its last ring and mounts. etcd is not called. */
  public static WorkerLifecycle open(ServiceContext context, PageStore store) throws IOException {
    Settings settings = context.settings();
    String host = Access.advertisedHost(settings);
    UUID id = IdentityFile.resolve(settings.get(Keys.IDENTITY_FILE), store.stamp());
    Optional<UUID> other = store.stamp().filter(stamp -> !stamp.equals(id));
    other.ifPresent(old -> LOG.warn("The cache was worker {}'s. The identity file wins.", old));
    store.stamp(id);

    Worker self =
        new Worker(
            id,
            host,
            settings.get(Keys.WORKER_REST_PORT),
            settings.get(Keys.WORKER_WEB_PORT),
            settings.cacheFolders().stream().mapToLong(Settings.CacheFolder::capacityBytes).sum(),
            WorkerStatus.ONLINE);
    Membership membership =
        context.closeAtStop(
            Membership.ofWorker(
                context.membershipHost(),
                self,
                store.stateFolder(),
                mount -> MountSpec.sealAgain(mount, context.secret())));
    context.publish(membership);
    Arc.requireContainer()
        .instance(ControlService.Subject.class)
        .get()
        .set(id, membership, store::usedBytes);
    return new WorkerLifecycle(context, self, membership);
  }

  private WorkerLifecycle(ServiceContext context, Worker self, Membership membership) {
    this.context = context;
    this.self = self;
    this.membership = membership;
  }

  /**
   * Registers, in the background.
   *
   * @param finishReads called at the stop, once the worker is OFFLINE. It takes no new reads, and
   *     returns when those in flight have ended.
   */
  public void join(Runnable finishReads) {
    context.closeAtStop(() -> stop(finishReads));
    LOG.info("Worker {} serves S3 on http://{}", self.id(), self.dataAddress());
    membership.start();
  }

  private void stop(Runnable finishReads) {
    boolean wasReady = membership.leaseState().isReady();
    membership.beginStop();
    if (wasReady && !context.hasFailed()) {
      Uninterruptibles.sleepUninterruptibly(context.settings().get(Keys.WORKER_STOP_DELAY));
    }
    membership.leave();
    finishReads.run();
  }

  public UUID id() {
    return self.id();
  }

  public ClusterSecret secret() {
    return context.secret();
  }

  /** The current ring; empty until the worker first learns of its cluster. */
  public ClusterView view() {
    return membership.view();
  }

  public Membership membership() {
    return membership;
  }

  /** Gives the mount records now, and after each change, on the thread that watches etcd. */
  @SuppressWarnings("ReferenceEquality") // The map is the same one until a mount changes.
  public void onMounts(Consumer<Map<String, byte[]>> listener) {
    AtomicReference<@Nullable Map<String, byte[]>> last = new AtomicReference<>();
    onChange(
        state -> {
          if (last.getAndSet(state.mounts()) != state.mounts()) {
            listener.accept(state.mounts());
          }
        });
  }

  /** The same for any change of the cluster. */
  public void onChange(Consumer<ClusterState> listener) {
    membership.listen(listener);
  }
}
