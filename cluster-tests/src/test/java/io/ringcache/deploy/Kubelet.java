package io.ringcache.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import io.ringcache.harness.Network;
import io.ringcache.harness.Sandbox;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * Stands in for the scheduler and the kubelets of one namespace. It binds each pod to the first
 * node that has none of its component, runs it, reports its readiness, and stops it when it is
 * deleted.
 */
final class Kubelet implements AutoCloseable {
  private static final class Slot {
    final RunningPod pod;
    final String component;
    final int node;
    boolean ready;
    boolean stopping;

    Slot(RunningPod pod, String component, int node) {
      this.pod = pod;
      this.component = component;
      this.node = node;
    }
  }

  private final Kube kube;
  private final Sandbox sandbox;
  private final Network network;
  private final String api;
  private final Map<String, Slot> byUid = new HashMap<>();
  private final Set<String> dead = ConcurrentHashMap.newKeySet();
  private final List<String> faults = new ArrayList<>();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private int mostWorkersStopping;
  private long round;

  Kubelet(Kube kube, Sandbox sandbox, Network network, String namespace) {
    this.kube = kube;
    this.sandbox = sandbox;
    this.network = network;
    api = "/api/v1/namespaces/" + namespace;
    var unused = timer.scheduleWithFixedDelay(this::turn, 0, 1, TimeUnit.SECONDS);
  }

  /** The pod whose name starts with this. */
  synchronized RunningPod pod(String name) {
    return byUid.values().stream()
        .map(slot -> slot.pod)
        .filter(pod -> pod.name().startsWith(name))
        .findAny()
        .orElseThrow(() -> new AssertionError("no pod " + name + " is running"));
  }

  /** The ready workers, which the S3 Service would spread its clients over. */
  synchronized List<RunningPod> readyWorkers() {
    return byUid.values().stream()
        .filter(slot -> slot.component.equals("worker") && slot.ready && !slot.stopping)
        .map(slot -> slot.pod)
        .toList();
  }

  Path nodeRoot(int node) {
    return sandbox.folder("nodes/" + node);
  }

  /** Kills a pod's process, and does not start it again. */
  synchronized void crash(String name) {
    dead.add(name);
    pod(name).process().kill();
  }

  /** Processes that ended by themselves, and pods that could not be run. */
  synchronized List<String> faults() {
    return List.copyOf(faults);
  }

  /** The most workers that were unready at once while one was stopping, since the last call. */
  synchronized int mostWorkersDown() {
    int most = mostWorkersStopping;
    mostWorkersStopping = 0;
    return most;
  }

  private synchronized void turn() {
    try {
      round++;
      JsonNode pods = kube.get(api + "/pods").path("items");
      pods.forEach(this::tend);
      List<Slot> workers =
          byUid.values().stream().filter(slot -> slot.component.equals("worker")).toList();
      if (workers.stream().anyMatch(slot -> slot.stopping)) {
        long down = workers.stream().filter(slot -> slot.stopping || !slot.ready).count();
        mostWorkersStopping = Math.max(mostWorkersStopping, (int) down);
      }
      if (round % 3 == 0) {
        releaseDeletedClaims(pods);
        byUid.values().forEach(slot -> slot.pod.files().refreshConfigMaps());
      }
    } catch (RuntimeException | AssertionError e) {
      faults.add(e.toString());
    }
  }

  private void tend(JsonNode pod) {
    String uid = pod.at("/metadata/uid").asText();
    String path = api + "/pods/" + pod.at("/metadata/name").asText();
    Slot slot = byUid.get(uid);
    if (pod.path("metadata").has("deletionTimestamp")) {
      stop(slot, uid, path);
    } else if (slot == null) {
      byUid.put(uid, start(pod, path));
    } else {
      if (!slot.pod.process().isAlive() && !dead.contains(slot.pod.name())) {
        faults.add(slot.pod.process() + ": " + slot.pod.process().log());
        slot.pod.start();
      }
      if (slot.pod.isReady() != slot.ready) {
        slot.ready = !slot.ready;
        report(slot, path);
      }
    }
  }

  private Slot start(JsonNode pod, String path) {
    String component = pod.at("/metadata/labels/app.kubernetes.io~1component").asText();
    int node =
        IntStream.iterate(0, next -> next + 1)
            .filter(
                candidate ->
                    byUid.values().stream()
                        .noneMatch(s -> s.node == candidate && s.component.equals(component)))
            .findFirst()
            .orElseThrow();
    if (!pod.path("spec").has("nodeName")) {
      kube.post(
          path + "/binding",
          "{\"metadata\":{\"name\":%s},\"target\":{\"name\":\"node-%d\"}}"
              .formatted(pod.at("/metadata/name"), node));
    }
    Slot slot =
        new Slot(new RunningPod(kube, sandbox, network, pod, nodeRoot(node)), component, node);
    report(slot, path);
    return slot;
  }

  /** As Kubernetes' claim protection does, which this control plane may not run. */
  private void releaseDeletedClaims(JsonNode pods) {
    List<String> used = pods.findValuesAsText("claimName");
    for (JsonNode claim : kube.get(api + "/persistentvolumeclaims").path("items")) {
      String name = claim.at("/metadata/name").asText();
      if (claim.path("metadata").has("deletionTimestamp") && !used.contains(name)) {
        kube.tryPatch(
            api + "/persistentvolumeclaims/" + name, "{\"metadata\":{\"finalizers\":null}}");
      }
    }
  }

  private void stop(Slot slot, String uid, String path) {
    if (slot != null && slot.pod.process().isAlive()) {
      if (!slot.stopping) {
        slot.stopping = true;
        ProcessHandle.of(slot.pod.process().pid()).ifPresent(ProcessHandle::destroy);
      }
      return;
    }
    if (slot != null) {
      slot.pod.end();
      dead.remove(slot.pod.name());
      byUid.remove(uid);
    }
    kube.send(
        "DELETE",
        path,
        "application/json",
        "{\"gracePeriodSeconds\":0,\"preconditions\":{\"uid\":\"%s\"}}".formatted(uid));
  }

  private void report(Slot slot, String path) {
    kube.tryPatch(
        path + "/status",
        """
        {"status": {"phase": "Running",
          "conditions": [{"type": "Ready", "status": "%s", "lastTransitionTime": "%s"}]}}
        """
            .formatted(
                slot.ready ? "True" : "False", Instant.now().truncatedTo(ChronoUnit.SECONDS)));
  }

  @Override
  public void close() {
    timer.close();
  }
}
