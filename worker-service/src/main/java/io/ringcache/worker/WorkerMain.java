package io.ringcache.worker;

import io.micrometer.core.instrument.Gauge;
import io.quarkus.runtime.annotations.QuarkusMain;
import io.ringcache.config.ConfigException;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.control.ControlClient;
import io.ringcache.dataport.Access;
import io.ringcache.handoff.Handoff;
import io.ringcache.handoff.HandoffService;
import io.ringcache.insight.Examiner;
import io.ringcache.insight.InsightService;
import io.ringcache.insight.PeerProbe;
import io.ringcache.insight.StoreMetrics;
import io.ringcache.insight.Tallies;
import io.ringcache.insight.UfsMetrics;
import io.ringcache.lifecycle.WorkerLifecycle;
import io.ringcache.load.JobService;
import io.ringcache.load.Loader;
import io.ringcache.membership.LeaseState;
import io.ringcache.mount.MountTable;
import io.ringcache.pagestore.PageStore;
import io.ringcache.runtime.Service;
import io.ringcache.runtime.ServiceContext;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;

/** The worker's process. */
@QuarkusMain
public final class WorkerMain {
  /** With the stop delay, this fits in the 30 seconds that Kubernetes gives a pod by default. */
  private static final Duration FINISH_READS_LIMIT = Duration.ofSeconds(20);

  private static final Duration OLD_FREES_LIMIT = Duration.ofSeconds(10);

  private WorkerMain() {}

  public static void main(String[] arguments) {
    Service.run(Keys.WORKER_WEB_PORT, arguments, WorkerMain::start);
  }

  private static void start(ServiceContext context) throws IOException {
    Settings settings = context.settings();
    context.requireFreePort(Keys.WORKER_REST_PORT);
    DataPlane.Options options =
        new DataPlane.Options(
            new InetSocketAddress(context.bindHost(), settings.get(Keys.WORKER_REST_PORT)),
            Access.of(settings, context.secret(), context.serverTls()),
            settings.get(Keys.METADATA_TTL),
            settings.get(Keys.UFS_CONCURRENCY));
    PageStore store = context.closeAtStop(openStore(settings));
    StoreMetrics.register(context.meters(), store, settings.cacheFolders().size());
    UfsMetrics ufsMetrics = new UfsMetrics(context.meters());
    MountTable mounts = context.closeAtStop(new MountTable(context.secret(), ufsMetrics::open));
    WorkerLifecycle lifecycle = WorkerLifecycle.open(context, store);
    lifecycle.onMounts(mounts::update);
    DataPlane plane =
        context.closeAtStop(
            new DataPlane(
                options, lifecycle.id(), lifecycle::view, mounts, store, context.meters()));
    JobService.serve(
        context.closeAtStop(
            new Loader(lifecycle.id(), mounts, plane.cache(), options.ufsThreads())));
    lifecycle.onChange(
        state -> {
          plane.frees().follow(state.frees());
          // It registers after its listeners have run, and so is sent no read that a free would
          // spoil.
          if (lifecycle.membership().leaseState() == LeaseState.JOINING) {
            plane.frees().awaitIdle(OLD_FREES_LIMIT);
          }
        });
    lifecycle.onChange(state -> plane.peers().retain(state.workers()));
    startHandoff(context, lifecycle, plane, store);
    startInsight(context, lifecycle, plane, mounts, store);
    lifecycle.join(() -> plane.port().finishReads(FINISH_READS_LIMIT));
  }

  private static void startHandoff(
      ServiceContext context, WorkerLifecycle lifecycle, DataPlane plane, PageStore store) {
    Handoff.Parts parts =
        new Handoff.Parts(
            lifecycle.id(),
            lifecycle.membership()::state,
            lifecycle.membership().custody(),
            store,
            plane.frees(),
            plane.peers(),
            plane.cache().allocator(),
            new ControlClient(context.settings(), context.secret()),
            context.settings().get(Keys.HANDOFF_BANDWIDTH));
    Handoff handoff =
        context.closeAtStop(new Handoff(parts, plane.cache()::work, context.meters()));
    plane.cache().setNeighbours(handoff);
    lifecycle.onChange(handoff::follow);
    HandoffService.serve(handoff);
  }

  private static void startInsight(
      ServiceContext context,
      WorkerLifecycle lifecycle,
      DataPlane plane,
      MountTable mounts,
      PageStore store) {
    PeerProbe probe =
        new PeerProbe(
            plane.peers(),
            plane.port()::loop,
            new ControlClient(context.settings(), context.secret()));
    Examiner examiner =
        new Examiner(
            lifecycle.id(),
            context.settings(),
            lifecycle.membership()::state,
            store,
            mounts,
            probe);
    InsightService.serve(examiner, new Tallies(context.meters(), store, lifecycle::view));
    Gauge.builder("ringcache.worker.info", () -> 1)
        .description("Names this worker and its release")
        .tags("worker", lifecycle.id().toString(), "release", Examiner.release())
        .register(context.meters());
  }

  private static PageStore openStore(Settings settings) throws IOException {
    try {
      return PageStore.open(
          settings.cacheFolders().stream()
              .map(folder -> new PageStore.Folder(folder.path(), folder.capacityBytes()))
              .toList());
    } catch (IllegalArgumentException e) {
      throw new ConfigException("Bad " + Keys.PAGE_STORE_SIZES + ": " + e.getMessage(), e);
    }
  }
}
