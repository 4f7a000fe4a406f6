package io.ringcache.deploy;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.InetAddresses;
import io.ringcache.harness.Checkout;
import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Network;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Shell;
import io.ringcache.harness.Waiting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.awaitility.core.ThrowingRunnable;

/** A new namespace with a {@link Kubelet}, a counting UFS, and one cluster. */
final class Installation implements AutoCloseable {
  static final Path K8S = Checkout.root().resolve("k8s");
  static final String UFS_SECRET = "ufs-keys";

  final Kube kube;
  final Kubelet kubelet;
  final CountingS3 ufs;
  final String namespace = "test-" + Long.toString(System.currentTimeMillis(), 36);
  final String core = "/api/v1/namespaces/" + namespace;
  final String sets = "/apis/apps/v1/namespaces/" + namespace + "/statefulsets";
  final String resource;
  String scheme = "http";
  private final Sandbox sandbox;
  private final String name;
  private final Map<String, Content> objects = new TreeMap<>();

  Installation(Sandbox sandbox, String name) {
    this.sandbox = sandbox;
    this.name = name;
    resource = "/apis/ringcache.io/v1alpha1/namespaces/" + namespace + "/ringcacheclusters/" + name;
    kube = new Kube(sandbox);
    kube.post("/api/v1/namespaces", "{\"metadata\":{\"name\":\"" + namespace + "\"}}");
    sandbox.own(() -> kube.delete(core));
    kubelet = new Kubelet(kube, sandbox, new Network(sandbox), namespace);
    ufs = sandbox.own(new CountingS3(InetAddresses.forString(Network.TEST_ADDRESS)));
    for (int i = 0; i < 12; i++) {
      objects.put("/data/o" + i, ufs.put("o" + i, 3_000_000 + i));
    }
    createSecret(
        UFS_SECRET, Map.of("AWS_ACCESS_KEY_ID", "access", "AWS_SECRET_ACCESS_KEY", "secret"));
  }

  /** Call this before the sandbox ends, or the kubelet would restart what the sandbox kills. */
  @Override
  public void close() {
    kubelet.close();
  }

  void installOperator() {
    kube.run("helm", "install", "operator", K8S.resolve("chart").toString(), "-n", namespace)
        .succeeded();
  }

  void createSecret(String secret, Map<String, String> entries) {
    var json = Kube.parse("{\"metadata\":{\"name\":\"" + secret + "\"}}");
    entries.forEach(json.withObject("stringData")::put);
    kube.post(core + "/secrets", json.toString());
  }

  void apply(String yaml) {
    Path file = Shell.write(sandbox.folder("").resolve("applied.yaml"), yaml);
    kube.run("kubectl", "apply", "-n", namespace, "-f", file.toString()).succeeded();
  }

  /** Merges this JSON, in which ' stands for ", into the spec. */
  void change(String spec) {
    kube.patch(resource, "{\"spec\":" + spec.replace('\'', '"') + "}");
  }

  /** Missing until the operator has seen the latest spec. */
  JsonNode condition(String type) {
    JsonNode cluster = kube.get(resource);
    return cluster
        .at("/status/conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asText().equals(type))
        .filter(c -> c.path("observedGeneration").equals(cluster.at("/metadata/generation")))
        .findAny()
        .orElse(cluster.path("none"));
  }

  void await(String what, ThrowingRunnable assertion) {
    Waiting.upTo(Duration.ofMinutes(5), what)
        .pollInterval(Duration.ofSeconds(1))
        .failFast(() -> assertThat(kubelet.faults()).isEmpty())
        .untilAsserted(assertion);
  }

  /** Until the operator has nothing left to do, and the ring has these workers and no others. */
  void awaitSettled(int workers) {
    await(
        "the cluster has settled",
        () -> {
          assertThat(condition("Ready").path("status").asText())
              .as("%s", kube.get(resource).path("status"))
              .isEqualTo("True");
          assertThat(condition("Progressing").path("reason").asText())
              .as("%s", condition("Progressing"))
              .isEqualTo("Settled");
          assertThat(kubelet.readyWorkers()).hasSize(workers);
          assertThat(podUids().keySet())
              .filteredOn(pod -> pod.contains("-worker-"))
              .hasSize(workers);
          assertThat(alluxio("info", "nodes").lines().skip(1))
              .hasSize(workers)
              .allMatch(line -> line.contains("ONLINE"));
        });
  }

  /** The guide's {@code kubectl exec NAME-coordinator-0 -- alluxio ...}. */
  String alluxio(String... arguments) {
    String[] command = new String[arguments.length + 1];
    command[0] = "alluxio";
    System.arraycopy(arguments, 0, command, 1, arguments.length);
    return kubelet.pod(name + "-coordinator-0").exec(command).succeeded().out();
  }

  /** Each worker's UUID, by its pod's name. */
  Map<String, String> workerIds() {
    return Kube.parse(alluxio("info", "nodes", "--format", "JSON"))
        .path("workers")
        .valueStream()
        .collect(
            toMap(w -> w.path("host").asText().split("\\.", 2)[0], w -> w.path("id").asText()));
  }

  Map<String, String> podUids() {
    return kube.get(core + "/pods")
        .path("items")
        .valueStream()
        .collect(toMap(p -> p.at("/metadata/name").asText(), p -> p.at("/metadata/uid").asText()));
  }

  /** Reads and checks every object, through the ready workers in turn. Returns the bytes read. */
  long readAll() {
    JsonNode keys = kube.get(core + "/secrets/" + name + "-s3").path("data");
    SignedReads reads =
        new SignedReads(
            Kube.decode(keys.path("AWS_ACCESS_KEY_ID")),
            Kube.decode(keys.path("AWS_SECRET_ACCESS_KEY")));
    List<RunningPod> workers = kubelet.readyWorkers();
    int turn = 0;
    for (Map.Entry<String, Content> object : objects.entrySet()) {
      String address = workers.get(turn++ % workers.size()).address();
      object.getValue().assertIs(reads.get(scheme + "://" + address + ":29998", object.getKey()));
    }
    return objects.values().stream().mapToLong(Content::size).sum();
  }

  /** An entry of the spec's {@code mounts}, for the counting UFS. */
  String mountYaml() {
    return "{path: /data, ufsUri: '%s', secretName: %s, options: {alluxio.underfs.s3.endpoint: '%s'}}"
        .formatted(ufs.ufsUri(), UFS_SECRET, ufs.endpoint());
  }
}
