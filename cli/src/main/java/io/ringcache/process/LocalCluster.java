package io.ringcache.process;

import io.ringcache.admin.ClusterAdmin;
import io.ringcache.admin.OperationException;
import io.ringcache.config.Hosts;
import io.ringcache.config.Key;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.config.TextFiles;
import io.ringcache.membership.WorkerIds;
import io.ringcache.mount.MountSpec;
import io.ringcache.trust.ClientTls;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A whole cluster on this host: a private etcd, a coordinator and workers.
 *
 * <p>No child outlives this process: {@link #stop} ends them in order, and each is tethered for the
 * case that this process is killed. A child that ends is reported and not restarted, so that one
 * can watch the cluster cope. One thread starts the cluster; any thread may stop it at any time.
 */
public final class LocalCluster {
  public static final String BUCKET = "data";
  private static final Duration STOP_GRACE = Duration.ofSeconds(10);

  /** What the user may have set for another cluster. Here each has its default. */
  private static final List<Key<?>> FOREIGN_KEYS =
      List.of(
          Keys.BIND_HOST,
          Keys.WORKER_HOSTNAME,
          Keys.ETCD_USERNAME,
          Keys.ETCD_PASSWORD,
          Keys.ETCD_CA_FILE,
          Keys.ETCD_CERT_FILE,
          Keys.ETCD_KEY_FILE,
          Keys.CLUSTER_SECRET,
          Keys.CLUSTER_SECRET_PREVIOUS);

  /** The URLs of a running cluster. Any worker's endpoint serves every object. */
  public record Addresses(List<String> endpoints, String workerWeb, String coordinatorWeb) {}

  private final Launcher launcher;
  private final LocalState state;
  private final Path etcdProgram;
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final List<Child> children = new ArrayList<>(); // etcd first; guarded by this
  private volatile boolean stopping;

  public LocalCluster(Launcher launcher, LocalState state, Path etcdProgram) {
    this.launcher = launcher;
    this.state = state;
    this.etcdProgram = etcdProgram;
  }

  /** Returns once every process is ready. The caller stops the cluster, even if this fails. */
  public Addresses start(MountSpec source, int workerCount, int firstPort)
      throws InterruptedException {
    try {
      LocalPorts ports = LocalPorts.choose(firstPort, workerCount);
      String etcdUrl = startEtcd(ports);
      Map<String, String> cluster = writeConf(etcdUrl, ports);
      Settings settings = Settings.of(cluster);
      String scheme = ClientTls.scheme(settings);
      // Before the workers start, so that none is ready without the mount or serves the last one.
      try (ClusterAdmin admin = ClusterAdmin.connect(settings)) {
        admin.mounts().replace(source);
        removeWorkersAfter(workerCount, admin);
      }
      startServices(ports, cluster, scheme);
      return new Addresses(
          ports.workers().stream().map(worker -> url(scheme, worker.data())).toList(),
          url(scheme, ports.workers().getFirst().web()),
          url(scheme, ports.coordinator()));
    } catch (IOException e) {
      throw state.unusable(e);
    }
  }

  private String startEtcd(LocalPorts ports) throws IOException, InterruptedException {
    String clientUrl = url("http", ports.etcdClient());
    String peerUrl = url("http", ports.etcdPeer());
    ProcessBuilder command =
        new ProcessBuilder(
            etcdProgram.toString(),
            "--name=local",
            "--data-dir=" + state.etcd(),
            "--listen-client-urls=" + clientUrl,
            "--advertise-client-urls=" + clientUrl,
            "--listen-peer-urls=" + peerUrl,
            "--initial-advertise-peer-urls=" + peerUrl,
            "--initial-cluster=local=" + peerUrl,
            "--auto-compaction-retention=1h",
            // A lone member elects itself, after waiting up to twice this timeout.
            "--heartbeat-interval=40",
            "--election-timeout=200",
            // The gateway takes plain POSTs, which any web page can send to loopback.
            "--enable-grpc-gateway=false");
    command.environment().keySet().removeIf(variable -> variable.startsWith("ETCD_"));
    if (System.getProperty("os.arch").equals("aarch64")) {
      command.environment().put("ETCD_UNSUPPORTED_ARCH", "arm64"); // etcd 3.4 asks for it
    }
    spawn("etcd", command).require(URI.create(clientUrl + "/health"));
    return clientUrl;
  }

  /** Returns the properties that every service of this run must have, whatever the user's say. */
  private Map<String, String> writeConf(String etcdUrl, LocalPorts ports) throws IOException {
    Map<String, String> cluster = new HashMap<>();
    cluster.put(Keys.ETCD_ENDPOINTS.fullName(), etcdUrl);
    cluster.put(Keys.CLUSTER_NAME.fullName(), Keys.CLUSTER_NAME.defaultText());
    cluster.put(Keys.CLUSTER_SECRET_FILE.fullName(), state.secret().toString());
    cluster.put(Keys.COORDINATOR_WEB_PORT.fullName(), Integer.toString(ports.coordinator()));
    state.writeConf(cluster);
    // Other commands find this run by the file alone, so it takes the TLS that the services get.
    Settings given = launcher.settingsFor(state.conf());
    Stream.of(Keys.TLS_CERT_FILE, Keys.TLS_KEY_FILE, Keys.TLS_CA_FILE, Keys.TLS_SERVER_NAME)
        .forEach(key -> given.get(key).ifPresent(v -> cluster.put(key.fullName(), v.toString())));
    state.writeConf(cluster);
    FOREIGN_KEYS.forEach(key -> cluster.put(key.fullName(), ""));
    return cluster;
  }

  /** The workers of an earlier, larger run would keep their shares of the ring for a while. */
  private void removeWorkersAfter(int workerCount, ClusterAdmin admin) throws IOException {
    for (int number = workerCount + 1; Files.exists(state.identity(number)); number++) {
      for (String line : TextFiles.contentLines(state.identity(number))) {
        WorkerIds.parse(line).ifPresent(admin::removeWorkerIfStopped);
      }
    }
  }

  private void startServices(LocalPorts ports, Map<String, String> cluster, String scheme)
      throws IOException, InterruptedException {
    List<Child> workers = new ArrayList<>();
    for (LocalPorts.Worker worker : ports.workers()) {
      int number = workers.size() + 1;
      Map<String, String> own = new HashMap<>(cluster);
      own.put(Keys.WORKER_REST_PORT.fullName(), Integer.toString(worker.data()));
      own.put(Keys.WORKER_WEB_PORT.fullName(), Integer.toString(worker.web()));
      own.put(Keys.IDENTITY_FILE.fullName(), state.identity(number).toString());
      own.put(Keys.PAGE_STORE_DIRS.fullName(), state.cache(number).toString());
      workers.add(spawn("worker-" + number, launcher.service(Service.WORKER, state.conf(), own)));
    }
    Child coordinator =
        spawn("coordinator", launcher.service(Service.COORDINATOR, state.conf(), cluster));
    for (int i = 0; i < workers.size(); i++) {
      workers.get(i).require(Service.probe(url(scheme, ports.workers().get(i).web()), "ready"));
    }
    coordinator.require(Service.probe(url(scheme, ports.coordinator()), "ready"));
  }

  private synchronized Child spawn(String name, ProcessBuilder command) throws IOException {
    if (stopping) {
      throw new OperationException("Stopped before " + name + " had started.");
    }
    Child child =
        launcher.start(name, command, Launcher.Tie.TETHERED, state.logs().resolve(name + ".log"));
    children.add(child);
    return child;
  }

  /** Blocks until the cluster is stopped, and tells of each process that ends before then. */
  public void supervise(Consumer<String> news) throws InterruptedException {
    synchronized (this) {
      for (Child child : children) {
        var unused =
            child
                .process()
                .onExit()
                .thenRun(
                    () -> {
                      if (!stopping) {
                        news.accept(
                            "%s has ended (exit status %d); the rest go on. Its log is %s"
                                .formatted(child.name(), child.process().exitValue(), child.log()));
                      }
                    });
      }
    }
    stopped.await();
  }

  public boolean isStopping() {
    return stopping;
  }

  /**
   * Returns once every process has ended. etcd goes last, to hear that the workers have stopped.
   */
  public synchronized void stop() throws InterruptedException {
    stopping = true;
    if (!children.isEmpty()) {
      Child.stopAll(children.subList(1, children.size()), STOP_GRACE);
      Child.stopAll(children.subList(0, 1), STOP_GRACE);
      children.clear();
    }
    stopped.countDown();
  }

  private static String url(String scheme, int port) {
    return scheme + "://" + Hosts.withPort(Service.LOOPBACK, port);
  }
}
