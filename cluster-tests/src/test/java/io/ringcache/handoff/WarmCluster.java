package io.ringcache.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.util.concurrent.Uninterruptibles;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Http;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** A cluster whose caches hold a whole data set, and readers that keep checking it. */
final class WarmCluster implements AutoCloseable {
  static final long CAPACITY_BYTES = 16 << 20;
  static final String MOVED = "ringcache_handoff_bytes_total";
  private static final int LARGE_BYTES = 160 * 1024;

  final Cluster cluster;
  final Map<String, Content> objects = new LinkedHashMap<>();
  CountingS3 ufs;

  private final List<Service> entrances = new CopyOnWriteArrayList<>();
  private final ConcurrentLinkedQueue<Throwable> failures = new ConcurrentLinkedQueue<>();
  private final AtomicLong reads = new AtomicLong();
  private final List<Thread> readers = new ArrayList<>();
  private volatile boolean reading;

  WarmCluster(Sandbox sandbox) {
    cluster =
        new Cluster(sandbox)
            .set("worker.page.store.sizes", CAPACITY_BYTES)
            .set("worker.page.store.page.size", "16KB")
            .set("ring.stripe.size", "32KB")
            .set("metadata.ttl", "500ms");
    sandbox.own(this);
  }

  WarmCluster set(String key, Object value) {
    cluster.set(key, value);
    return this;
  }

  /** Starts the workers, and caches enough to fill this much of their capacity. */
  WarmCluster start(int workers, double fullness) {
    cluster.start(workers);
    ufs = cluster.mountCountingS3("data");
    add("set/", (long) (workers * CAPACITY_BYTES * fullness));
    awaitHandoff();
    return this;
  }

  /** Caches more objects: some of one page, some of several stripes, all with awkward names. */
  Map<String, Content> add(String prefix, long bytes) {
    Map<String, Content> added = new LinkedHashMap<>();
    Random sizes = new Random(bytes);
    for (long total = 0; total < bytes; ) {
      long size = 1L + sizes.nextInt(added.size() % 2 == 0 ? 16 * 1024 : LARGE_BYTES);
      String key = prefix + "é &+%?=" + added.size();
      added.put("/data/" + key, ufs.put(key, size));
      total += size;
    }
    Service worker = cluster.runningWorkers().getFirst();
    added.entrySet().parallelStream()
        .forEach(o -> o.getValue().assertIs(worker.get(o.getKey()).body()));
    objects.putAll(added);
    ufs.resetCounts();
    return added;
  }

  long totalBytes() {
    return objects.values().stream().mapToLong(Content::size).sum();
  }

  /** Starts the readers, or moves them to these workers. */
  void readThrough(Service... workers) {
    stopReading();
    entrances.clear();
    entrances.addAll(List.of(workers));
    reading = true;
    List<Map.Entry<String, Content>> all = List.copyOf(objects.entrySet());
    for (int seed = 0; seed < 2; seed++) {
      Random random = new Random(seed + reads.get());
      readers.add(Thread.ofPlatform().start(() -> keepReading(all, random)));
    }
  }

  private void keepReading(List<Map.Entry<String, Content>> all, Random random) {
    try {
      while (reading) {
        Map.Entry<String, Content> object = all.get(random.nextInt(all.size()));
        Service worker = entrances.get(random.nextInt(entrances.size()));
        object.getValue().assertIs(worker.get(object.getKey()).body());
        reads.incrementAndGet();
        Thread.sleep(10);
      }
    } catch (InterruptedException | RuntimeException | AssertionError e) {
      failures.add(e);
    }
  }

  void stopReading() {
    reading = false;
    readers.forEach(Uninterruptibles::joinUninterruptibly);
    readers.clear();
  }

  void assertNoReadFailed() {
    long before = reads.get();
    Waiting.await("more reads")
        .until(() -> !reading || !failures.isEmpty() || reads.get() > before + 10);
    assertThat(failures).isEmpty();
  }

  void awaitHandoff() {
    Waiting.await("the handoff is over")
        .pollInterval(Duration.ofMillis(300))
        .until(
            () ->
                cluster.sum("ringcache_handoff_pending") == 0
                    && json("info", "ring").at("/handoff/pendingWorkers").asInt(-1) == 0);
  }

  /** Everything is a hit on its owner, and nothing has come from the UFS. */
  void assertAllInPlace() {
    awaitHandoff();
    assertNoReadFailed();
    long moved = cluster.sum(MOVED);
    Service worker = cluster.runningWorkers().getLast();
    objects.entrySet().parallelStream()
        .forEach(
            object -> {
              Http.Reply reply = worker.get(object.getKey());
              object.getValue().assertIs(reply.body());
              assertThat(reply.header("X-Cache")).as(object.getKey()).isEqualTo("HIT");
            });
    assertThat(ufs.bytesSent()).as("bytes from the UFS").isZero();
    assertThat(cluster.sum(MOVED)).as("bytes borrowed after the handoff").isEqualTo(moved);
    assertThat(cluster.sum("ringcache_handoff_pending_bytes")).isZero();
  }

  /** Makes a change, and checks that it keeps the cache and moves what the plan said. */
  long assertGoesAsPlanned(List<String> planWords, Runnable change) {
    List<String> words = new ArrayList<>(List.of("ring", "plan"));
    words.addAll(planWords);
    JsonNode plan = json(words.toArray(String[]::new));
    assertThat(plan.get("fits").asBoolean()).as(plan.toString()).isTrue();
    long before = cluster.sum(MOVED);

    change.run();

    assertAllInPlace();
    long planned = plan.get("movedBytes").asLong();
    long moved = cluster.sum(MOVED) - before;
    System.out.printf("ring plan %s: %d bytes planned, %d moved%n", planWords, planned, moved);
    assertThat(moved).as("bytes moved").isBetween(planned - planned / 20, planned + planned / 20);
    return moved;
  }

  JsonNode json(String... words) {
    String[] all =
        Stream.concat(Stream.of(words), Stream.of("--format", "JSON")).toArray(String[]::new);
    try {
      return new ObjectMapper().readTree(cluster.run(all).succeeded().out());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String id(int worker) {
    try {
      return cluster.worker(worker).id().toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives a worker a new UUID for its next start. */
  static String rename(Service worker) {
    String id = UUID.randomUUID().toString();
    try {
      Files.writeString(worker.identityFile(), id + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return id;
  }

  @Override
  public void close() {
    stopReading();
  }
}
