package io.ringcache.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * An etcd, workers and coordinators, as real processes, by default on loopback.
 *
 * <pre>{@code
 * @RegisterExtension final Sandbox sandbox = new Sandbox();
 *
 * Cluster cluster = new Cluster(sandbox).set("ring.stripe.size", "4MB").start(3);
 * CountingS3 ufs = cluster.mountCountingS3("data");
 * Content content = ufs.put("a", 10_000_000);
 * content.assertIs(cluster.worker(0).get("/data/a").body());
 * }</pre>
 */
public final class Cluster {
  private final Sandbox sandbox;
  private final Etcd etcd;
  private final String name;
  private final Map<String, String> properties = new TreeMap<>();
  private final List<Service> workers = new ArrayList<>();
  private Network network;
  private int coordinators;

  /** Starts an etcd of its own. */
  public Cluster(Sandbox sandbox) {
    this(sandbox, new Etcd(sandbox).start(), "default");
  }

  /** Uses this etcd, running or not. */
  public Cluster(Sandbox sandbox, Etcd etcd, String name) {
    this.sandbox = sandbox;
    this.etcd = etcd;
    this.name = name;
    set("cluster.name", name);
    set("etcd.endpoints", etcd.endpoint());
  }

  /** Sets a property, named without {@code ringcache.}, for all that is started from now on. */
  public Cluster set(String key, Object value) {
    properties.put(key, value.toString());
    return this;
  }

  /** Gives each new service a host of its own. */
  public Cluster across(Network network) {
    this.network = network;
    return set("cluster.secret", "the secret of a test's hosts").set("s3.anonymous", true);
  }

  /** Starts more workers, and waits until each running worker sees all the others. */
  public Cluster start(int workerCount) {
    List<Service> added = new ArrayList<>();
    for (int i = 0; i < workerCount; i++) {
      added.add(newWorker().launch());
    }
    added.forEach(Service::awaitReady);
    awaitAgreement();
    return this;
  }

  /** A worker that is not started yet. */
  public Service newWorker() {
    workers.add(newService("worker", workers.size()));
    return workers.getLast();
  }

  /** A coordinator that is not started yet. */
  public Service newCoordinator() {
    return newService("coordinator", coordinators++);
  }

  private Service newService(String kind, int number) {
    Service service = new Service(sandbox, kind, name + "-" + kind + number, () -> properties);
    if (network != null) {
      service.moveTo(network.add(service.toString()));
    }
    return service;
  }

  public Etcd etcd() {
    return etcd;
  }

  /** Counts round, so that a loop can spread its reads over the workers. */
  public Service worker(int index) {
    return workers.get(index % workers.size());
  }

  public List<Service> runningWorkers() {
    return workers.stream().filter(Service::isRunning).toList();
  }

  /** Waits until each running worker counts just the running workers as ONLINE. */
  public void awaitAgreement() {
    List<Service> running = runningWorkers();
    for (Service worker : running) {
      Waiting.await(worker + " sees " + running)
          .until(
              () ->
                  worker.metrics().sum("ringcache_workers", "status", "ONLINE") == running.size());
    }
  }

  /** A metric, added up over the running workers. */
  public long sum(String metric, String... labels) {
    return Math.round(
        runningWorkers().stream().mapToDouble(each -> each.metrics().sum(metric, labels)).sum());
  }

  /** Prepares a command of the CLI against this cluster. */
  public ProcessBuilder command(String... arguments) {
    return Service.withConf(
        sandbox.ringcache(List.of(arguments)), sandbox.folder(name + "-cli"), properties);
  }

  /** Runs a command of the CLI to its end. */
  public Child.Exit run(String... arguments) {
    return sandbox
        .start("ringcache " + String.join(" ", arguments), command(arguments))
        .awaitExit();
  }

  /** Adds a mount through the CLI, and waits until each running worker has it. */
  public void mount(String bucket, String ufsUri, Map<String, String> options, String... flags) {
    List<String> words =
        new ArrayList<>(List.of("mount", "add", "--path", "/" + bucket, "--ufs-uri", ufsUri));
    options.forEach((key, value) -> words.addAll(List.of("--option", key + "=" + value)));
    words.addAll(List.of(flags));
    run(words.toArray(String[]::new)).succeeded();
    for (Service worker : runningWorkers()) {
      URI listing = URI.create(worker.uri("/" + bucket) + "?list-type=2&max-keys=1");
      Waiting.await(worker + " has the mount")
          .untilAsserted(() -> assertThat(Http.get(listing).text()).doesNotContain("NoSuchBucket"));
    }
  }

  /** Mounts a new, empty folder. */
  public Path mountFolder(String bucket) {
    Path folder = sandbox.folder(name + "-ufs/" + bucket);
    mount(bucket, folder.toString(), Map.of());
    return folder;
  }

  /** Mounts a new, empty S3 server. */
  public CountingS3 mountCountingS3(String bucket, String... flags) {
    CountingS3 ufs =
        sandbox.own(
            network == null
                ? new CountingS3()
                : new CountingS3(InetAddresses.forString(Network.TEST_ADDRESS)));
    mount(bucket, ufs.ufsUri(), ufs.mountOptions(), flags);
    ufs.resetCounts();
    return ufs;
  }
}
