package io.ringcache.insight;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.control.insight.v1.CacheFolder;
import io.ringcache.control.insight.v1.Examination;
import io.ringcache.control.insight.v1.Place;
import io.ringcache.membership.ClusterState;
import io.ringcache.membership.Worker;
import io.ringcache.mount.Mount;
import io.ringcache.mount.MountTable;
import io.ringcache.object.ListQuery;
import io.ringcache.object.ReadException;
import io.ringcache.pagestore.DiskCondition;
import io.ringcache.pagestore.PageStore;
import io.ringcache.routing.IoPool;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.eclipse.microprofile.config.ConfigProvider;

/** A worker's look at its own disks, mounts and peers, for the doctor. */
public record Examiner(
    UUID self,
    Settings settings,
    Supplier<ClusterState> state,
    PageStore store,
    MountTable mounts,
    PeerProbe probe) {
  /** All pairs of a large cluster would be a flood. Each worker is still tried by this many. */
  private static final int MAX_PEERS = 16;

  private static final int THREADS = 32;
  private static final Duration LIMIT = Duration.ofSeconds(8);

  public static String release() {
    return ConfigProvider.getConfig().getValue("quarkus.application.version", String.class);
  }

  /** Blocks. */
  Examination examine() {
    Examination.Builder result =
        Examination.newBuilder().setRelease(release()).putAllMountFailures(mounts.skipped());
    Filesystems filesystems = Filesystems.ofThisProcess();
    result.setIdentityFile(place(settings.get(Keys.IDENTITY_FILE), filesystems));
    List<Settings.CacheFolder> folders = settings.cacheFolders();
    for (int i = 0; i < folders.size(); i++) {
      DiskCondition disk = store.condition(i);
      result.addFolders(
          CacheFolder.newBuilder()
              .setPlace(place(folders.get(i).path(), filesystems))
              .setCapacityBytes(folders.get(i).capacityBytes())
              .setRoomBytes(disk.usedBytes() + disk.freeBytes())
              .setFailure(Objects.toString(disk.failure(), "")));
    }
    try (IoPool pool = new IoPool("examination", THREADS)) {
      Map<String, CompletableFuture<Optional<String>>> peers = new HashMap<>();
      nextPeers()
          .forEach(
              peer -> peers.put(peer.id().toString(), inTime(pool, () -> probe.failure(peer))));
      Map<String, CompletableFuture<Optional<String>>> listings = new HashMap<>();
      mounts
          .all()
          .forEach(mount -> listings.put(mount.name(), inTime(pool, () -> tryListing(mount))));
      peers.forEach(
          (id, failure) -> failure.join().ifPresent(why -> result.putPeerFailures(id, why)));
      listings.forEach(
          (name, failure) -> failure.join().ifPresent(why -> result.putMountFailures(name, why)));
    }
    return result.build();
  }

  private static CompletableFuture<Optional<String>> inTime(
      IoPool pool, IoPool.Call<Optional<String>> check) {
    return pool.submit(check)
        .exceptionally(
            thrown -> Optional.of(String.valueOf(ReadException.from(thrown).getMessage())))
        .completeOnTimeout(
            Optional.of("no answer came in " + LIMIT.toSeconds() + " s"),
            LIMIT.toMillis(),
            MILLISECONDS);
  }

  private static Optional<String> tryListing(Mount mount) throws ReadException {
    mount.ufs().list(new ListQuery("", "/", "", "", 1));
    return Optional.empty();
  }

  /** The running workers that follow this one, round the order of their UUIDs. */
  private List<Worker> nextPeers() {
    return state.get().workers().stream()
        .filter(worker -> worker.isRunning() && !worker.id().equals(self))
        .sorted(
            Comparator.comparing((Worker worker) -> worker.id().compareTo(self) < 0)
                .thenComparing(Worker::id))
        .limit(MAX_PEERS)
        .toList();
  }

  private static Place place(Path path, Filesystems filesystems) {
    Place.Builder place = Place.newBuilder().setPath(path.toString());
    try {
      return place.setTransientKind(filesystems.transientKind(path.toRealPath())).build();
    } catch (IOException deleted) {
      return place.build();
    }
  }
}
