package io.ringcache.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.channel.EventLoop;
import io.ringcache.config.Values;
import io.ringcache.membership.ClusterView;
import io.ringcache.membership.Worker;
import io.ringcache.membership.WorkerStatus;
import io.ringcache.mount.MountTable;
import io.ringcache.mount.MountedKey;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.peer.PeerDocument;
import io.ringcache.peer.PeerProtocol;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a client's ring and mounts as the workers announce them.
 *
 * <p>One request is always held by some worker, which answers it when its ring changes. That worker
 * is pinged each second, so that a frozen one is given up. At least once in each refresh interval
 * another takes its turn, so one that is cut off from etcd does not keep the client behind for
 * long. A stale ring costs speed only, since a worker forwards what it does not own.
 */
final class ClusterFollower implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterFollower.class);
  private static final int MAX_CONTACTS = 8;
  private static final Duration PING_INTERVAL = Duration.ofSeconds(1);
  private static final Duration LONGEST_HOLD = Duration.ofSeconds(35);
  private static final Duration LEAST_PAUSE = Duration.ofMillis(20);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);

  /** A URI is only as right as the mounts that it is looked up in, unlike a path. */
  private static final Duration MOUNTS_AGE_FOR_URIS = Duration.ofSeconds(1);

  private final Connections connections;
  private final List<Address> seeds;
  private final MountTable mounts;
  private final Duration hold;
  private final Thread thread =
      Thread.ofPlatform().name("ringcache-client-ring").daemon().unstarted(this::follow);
  private volatile ClusterView view;
  private volatile long mountsAskedAtNanos;
  private volatile boolean closed;

  ClusterFollower(
      Connections connections, List<Address> seeds, MountTable mounts, Duration refreshInterval)
      throws IOException {
    this.connections = connections;
    this.seeds = seeds;
    this.mounts = mounts;
    hold = refreshInterval.compareTo(LONGEST_HOLD) < 0 ? refreshInterval : LONGEST_HOLD;
    view = connections.fetchFromAny(seeds, Documents.RING, ClusterView::fromAnnouncement);
    refreshMounts(seeds);
    thread.start();
  }

  ClusterView view() {
    return view;
  }

  /** Whom to ask for what any worker can answer: a few ONLINE ones at random, then the seeds. */
  List<Address> contacts() {
    List<Address> online =
        new ArrayList<>(view.workers().stream().filter(Worker::isOnline).map(Address::of).toList());
    Collections.shuffle(online, ThreadLocalRandom.current());
    return Stream.concat(online.stream().limit(MAX_CONTACTS), seeds.stream().limit(MAX_CONTACTS))
        .distinct()
        .toList();
  }

  MountTable currentMounts() throws IOException {
    refreshMounts(contacts());
    return mounts;
  }

  MountedKey resolve(String path) throws IOException {
    try {
      Optional<MountedKey> known = mounts.resolve(path);
      boolean byName = known.isPresent() && (path + "/").startsWith(known.get().path());
      boolean recent = System.nanoTime() - mountsAskedAtNanos < MOUNTS_AGE_FOR_URIS.toNanos();
      if (known.isPresent() && (byName || recent)) {
        return known.get();
      }
      try {
        refreshMounts(contacts());
      } catch (ReadException e) {
        // With no worker up, a client that has the UFS's credentials can still read.
        return known.orElseThrow(() -> e);
      }
      return mounts.resolve(path).orElseThrow(() -> notMounted(path));
    } catch (IllegalArgumentException e) {
      throw new ReadException(Reason.INVALID, String.valueOf(e.getMessage()), e);
    }
  }

  private ReadException notMounted(String path) {
    List<String> names = mounts.all().stream().map(mount -> "/" + mount.name()).toList();
    return new ReadException(
        Reason.NO_SUCH_MOUNT,
        Values.quote(path)
            + " is in no mount. "
            + (names.isEmpty()
                ? "There are none."
                : "There are " + String.join(", ", names) + "."));
  }

  private void refreshMounts(List<Address> workers) throws IOException {
    long askedAtNanos = System.nanoTime();
    mounts.replace(
        connections.fetchFromAny(workers, Documents.MOUNTS, MountTable::fromAnnouncement));
    mountsAskedAtNanos = askedAtNanos;
  }

  private void follow() {
    Duration pause = LEAST_PAUSE;
    try {
      while (!closed) {
        for (Address worker : contacts()) {
          long startNanos = System.nanoTime();
          listenTo(worker);
          boolean brief = System.nanoTime() - startNanos < LONGEST_PAUSE.toNanos();
          pause =
              brief ? Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE)) : LEAST_PAUSE;
          Thread.sleep(pause);
          if (!brief) {
            break;
          }
        }
      }
    } catch (InterruptedException e) {
      LOG.debug("The client is closed, and no longer follows the ring");
    }
  }

  /** Takes each new ring from one worker, until it fails or has had its turn. */
  private void listenTo(Address worker) {
    long endNanos = System.nanoTime() + hold.toNanos();
    try {
      refreshMounts(List.of(worker));
      for (long left = hold.toNanos(); left > 0; left = endNanos - System.nanoTime()) {
        long known = view.fingerprint();
        Duration limit = Duration.ofNanos(left);
        var request = new PeerDocument.Request(Documents.ringAfter(known), limit, true);
        var response = connections.await(loop -> sendAndPing(worker, request, loop), limit);
        ClusterView announced = Documents.parse(worker, response, ClusterView::fromAnnouncement);
        if (announced.fingerprint() == known) {
          return;
        }
        adopt(announced);
      }
    } catch (IOException e) {
      LOG.debug("No more news of the ring from {}: {}", worker, e.getMessage());
    }
  }

  /** A ping that gets no answer closes the worker's connections, the held one among them. */
  private CompletableFuture<PeerDocument.Response> sendAndPing(
      Address worker, PeerDocument.Request request, EventLoop loop) {
    var ping = new PeerDocument.Request(PeerProtocol.PING_PATH, LONGEST_HOLD, false);
    long millis = PING_INTERVAL.toMillis();
    Future<?> pings =
        loop.scheduleWithFixedDelay(
            () -> {
              var unused = connections.send(worker, ping, loop);
            },
            millis,
            millis,
            MILLISECONDS);
    CompletableFuture<PeerDocument.Response> response = connections.send(worker, request, loop);
    var unused = response.whenComplete((answer, failure) -> pings.cancel(false));
    return response;
  }

  private void adopt(ClusterView announced) {
    view = announced;
    Stream<Worker> seedsAsWorkers =
        seeds.stream()
            .map(
                seed ->
                    new Worker(
                        new UUID(0, 0), seed.host(), seed.port(), 0, 0, WorkerStatus.ONLINE));
    connections
        .peers()
        .retain(Stream.concat(announced.workers().stream(), seedsAsWorkers).toList());
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
  }
}
