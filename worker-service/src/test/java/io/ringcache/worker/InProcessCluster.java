package io.ringcache.worker;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.ringcache.dataport.Access;
import io.ringcache.membership.ClusterView;
import io.ringcache.membership.Worker;
import io.ringcache.membership.WorkerStatus;
import io.ringcache.mount.MountSpec;
import io.ringcache.mount.MountTable;
import io.ringcache.pagestore.PageStore;
import io.ringcache.ring.Placement;
import io.ringcache.ring.Provider;
import io.ringcache.ring.RingSettings;
import io.ringcache.trust.ClusterSecret;
import io.ringcache.ufs.MemoryUfs;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** Three data planes on real sockets and disks, with small pages, over a counting UFS. */
final class InProcessCluster implements AutoCloseable {
  static final int PAGE = 64 << 10;
  static final int STRIPE = 16 * PAGE;
  private static final RingSettings SETTINGS =
      new RingSettings(true, 200, Provider.DEFAULT, 1L << 30, STRIPE, PAGE);
  private static final MountSpec MOUNT = new MountSpec("data", "s3://bucket", Map.of(), false);

  final MemoryUfs ufs = new MemoryUfs();
  final List<PageStore> stores = new ArrayList<>();
  final List<DataPlane> planes = new ArrayList<>();
  private final List<Worker> workers = new ArrayList<>();
  private final SimpleMeterRegistry registry = new SimpleMeterRegistry();
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private long versions;
  private volatile ClusterView view = ClusterView.of(SETTINGS, List.of());

  InProcessCluster(Path folder, Duration ttl, long capacityBytes) throws IOException {
    var access = new Access(ClusterSecret.of("a secret for the tests"), List.of(), false);
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    for (int i = 0; i < 3; i++) {
      UUID id = new UUID(1, i);
      MountTable mounts = new MountTable(spec -> ufs);
      mounts.replace(List.of(MOUNT));
      stores.add(
          PageStore.open(List.of(new PageStore.Folder(folder.resolve("w" + i), capacityBytes))));
      var options = new DataPlane.Options(address, access, ttl, 16);
      planes.add(new DataPlane(options, id, () -> view, mounts, stores.get(i), registry));
      workers.add(new Worker(id, "127.0.0.1", port(i), 1, capacityBytes, WorkerStatus.ONLINE));
    }
    view = ClusterView.of(SETTINGS, workers);
  }

  int port(int worker) {
    return planes.get(worker).port().address().getPort();
  }

  byte[] put(String key, int size) {
    byte[] content = new byte[size];
    new Random(++versions).nextBytes(content);
    ufs.put(key, content);
    return content;
  }

  int owner(String key, long stripe) {
    var mounts = new MountTable(spec -> ufs);
    mounts.replace(List.of(MOUNT));
    long hash = Placement.locationHash(mounts.find("data").location(key));
    return (int) view.owner(hash, stripe).id().getLeastSignificantBits();
  }

  /** Makes the ring say something else of a worker. */
  void announce(int worker, UnaryOperator<Worker> change) {
    workers.set(worker, change.apply(workers.get(worker)));
    view = ClusterView.of(SETTINGS, workers);
  }

  HttpResponse<byte[]> get(int worker, String key, String... headers) throws Exception {
    return http.send(
        request(worker, key, headers).build(), HttpResponse.BodyHandlers.ofByteArray());
  }

  HttpResponse<byte[]> head(int worker, String key, String... headers) throws Exception {
    HttpRequest request = request(worker, key, headers).HEAD().build();
    return http.send(request, HttpResponse.BodyHandlers.ofByteArray());
  }

  InputStream stream(int worker, String key) throws Exception {
    return http.send(request(worker, key).build(), HttpResponse.BodyHandlers.ofInputStream())
        .body();
  }

  private HttpRequest.Builder request(int worker, String key, String... headers) {
    var request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port(worker) + "/data/" + key))
            .timeout(Duration.ofSeconds(30));
    return headers.length == 0 ? request : request.headers(headers);
  }

  /** A counter's sum over the workers. */
  long count(String name, String... tags) {
    return (long)
        registry.get(name).tags(tags).counters().stream().mapToDouble(Counter::count).sum();
  }

  @Override
  public void close() {
    http.shutdownNow();
    planes.forEach(DataPlane::close);
    stores.forEach(PageStore::close);
  }
}
