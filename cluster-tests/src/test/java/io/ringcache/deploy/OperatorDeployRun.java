package io.ringcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ringcache.harness.Http;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Shell;
import io.ringcache.harness.Waiting;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The life of one cluster, under the operator's image and the chart's service account. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OperatorDeployRun {
  private static final String WORKER = "alluxio-cluster-worker";
  private static final String TOKENS =
      "alluxio.user.worker.selection.policy.consistent.hash.virtual.node.count.per.worker";

  @RegisterExtension static final Sandbox SANDBOX = new Sandbox();
  private static Installation site;
  private static Kube kube;

  @BeforeAll
  static void createTheGuidesCluster() {
    site = new Installation(SANDBOX, "alluxio-cluster");
    kube = site.kube;
    Path shared = Shell.write(SANDBOX.folder("shared").resolve("a"), "a file").getParent();
    for (int node = 0; node < 4; node++) {
      Shell.run("mkdir \"$1/mnt\"; ln -s \"$2\" \"$1/mnt\"", site.kubelet.nodeRoot(node), shared);
    }
    site.installOperator();
    site.apply(
        """
        apiVersion: ringcache.io/v1alpha1
        kind: RingCacheCluster
        metadata:
          name: alluxio-cluster
        spec:
          imageTag: first
          properties:
            alluxio.user.dynamic.consistent.hash.ring.enabled: "true"
            alluxio.user.worker.selection.policy.consistent.hash.provider.impl: DEFAULT
            ringcache.ring.stripe.size: 1MB
            ringcache.worker.stop.delay: 1s
          worker:
            count: 3
            useExternalId: false
            pagestore: {size: 256Mi}
            resources: {limits: {cpu: 1000m, memory: 1024Mi}}
            tolerations: [{key: cache, operator: Exists}]
          s3: {preferSameNode: true}
          mounts:
            - %s
            - {path: /files, ufsUri: /ufs/files, hostPath: /mnt/shared}
        """
            .formatted(site.mountYaml()));
    site.awaitSettled(3);
  }

  @AfterAll
  static void stopTheKubelet() {
    site.close();
  }

  @Test
  @Order(1)
  void theGuidesCommandsWorkInTheCoordinatorAndTheClusterServes() {
    site.alluxio("job", "load", "--path", "/data", "--submit", "--skip-if-exists");
    site.await(
        "the job",
        () ->
            assertThat(site.alluxio("job", "load", "--path", "/data", "--progress"))
                .contains("SUCCEEDED"));

    long loaded = site.ufs.bytesSent();
    assertThat(site.readAll()).isEqualTo(loaded).isEqualTo(site.ufs.bytesSent());
    assertThat(site.alluxio("fs", "cat", "/files/a")).isEqualTo("a file");
    assertThat(kube.run("kubectl", "get", "ringcache", "-n", site.namespace).succeeded().out())
        .containsPattern("READY +ONLINE +DESIRED +IMBALANCE")
        .containsPattern("alluxio-cluster +True +3 +3 +1\\.0\\d\\d +Settled");
    assertThat(List.of("etcd-0", "coordinator-0", "worker-0"))
        .allMatch(pod -> site.kubelet.pod("alluxio-cluster-" + pod).passes("livenessProbe"));
    assertThat(site.kubelet.pod("operator").passes("livenessProbe")).isTrue();
    String etcd = site.kubelet.pod("alluxio-cluster-etcd-1").address();
    assertThat(Shell.run("curl -s --noproxy '*' -d '{\"key\":\"AA==\"}' $1:2379/v3/kv/range", etcd))
        .contains("user name is empty");
  }

  @Test
  @Order(2)
  void nothingIsWrittenWhileNothingChangesNotEvenByANewOperator() {
    String old = site.kubelet.pod("operator").name();
    kube.delete(site.core + "/pods/" + old);
    site.await(
        "a new operator",
        () -> {
          assertThat(site.podUids()).doesNotContainKey(old);
          assertThat(site.kubelet.pod("operator").isReady()).isTrue();
        });
    Waiting.await("no write for more than two of the operator's passes")
        .atMost(Duration.ofMinutes(3))
        .until(
            () -> {
              List<String> before = kube.writeCounts();
              Thread.sleep(Duration.ofSeconds(35));
              return !before.isEmpty() && kube.writeCounts().equals(before);
            });
    assertThat(site.kubelet.pod("operator").process().log()).doesNotContain("alluxio-cluster:");
  }

  @Test
  @Order(3)
  void scalingFromThreeToFourToTwoCostsTheUfsNothing() {
    site.readAll();
    site.ufs.resetCounts();
    String coordinator = site.podUids().get("alluxio-cluster-coordinator-0");

    site.change("{'worker':{'count':4}}");
    site.awaitSettled(4);
    site.readAll();
    site.change("{'worker':{'count':2}}");
    site.awaitSettled(2);
    site.readAll();

    assertThat(site.ufs.bytesSent()).isZero();
    assertThat(site.kubelet.pod("operator").process().log())
        .containsPattern("Draining the workers \\[[-\\w]+, [-\\w]+\\]");
    assertThat(site.podUids()).containsEntry("alluxio-cluster-coordinator-0", coordinator);
    String address = site.kubelet.pod("alluxio-cluster-coordinator-0").address();
    URI metrics = URI.create("http://" + address + ":19999/q/metrics");
    site.await(
        "the expected count",
        () ->
            assertThat(Http.get(metrics).text())
                .containsPattern("ringcache_workers_expected\\S* 2"));
  }

  @Test
  @Order(4)
  void aNewImageAndRingSettingRollOneWorkerAtATimeAndKeepTheCache() {
    site.readAll();
    site.ufs.resetCounts();
    Map<String, String> pods = site.podUids();
    Map<String, String> ids = site.workerIds();
    site.kubelet.mostWorkersDown();

    site.change("{'imageTag':'next','properties':{'" + TOKENS + "':'500'}}");
    site.awaitSettled(ids.size());
    site.await(
        "the setting", () -> assertThat(site.alluxio("info", "ring")).contains("500 for each"));
    site.readAll();

    assertThat(site.kubelet.mostWorkersDown()).isEqualTo(1);
    ids.keySet().forEach(pod -> assertThat(site.podUids().get(pod)).isNotEqualTo(pods.get(pod)));
    assertThat(site.workerIds()).isEqualTo(ids);
    assertThat(site.ufs.bytesSent()).isZero();
  }

  @Test
  @Order(5)
  void anAnnotationDrainsAndReplacesOneWorker() {
    site.readAll();
    site.ufs.resetCounts();
    Map<String, String> pods = site.podUids();
    int workers = site.workerIds().size();
    String claim = site.core + "/persistentvolumeclaims/cache-" + WORKER + "-0";
    String claimUid = kube.get(claim).at("/metadata/uid").asText();

    kube.patch(
        site.core + "/pods/" + WORKER + "-0",
        "{\"metadata\":{\"annotations\":{\"ringcache.io/replace\":\"true\"}}}");
    site.await(
        "a new pod", () -> assertThat(site.podUids()).doesNotContainValue(pods.get(WORKER + "-0")));
    site.awaitSettled(workers);
    site.readAll();

    assertThat(site.ufs.bytesSent()).isZero();
    assertThat(kube.get(claim).at("/metadata/uid").asText()).isNotEmpty().isNotEqualTo(claimUid);
    assertThat(site.podUids()).containsEntry(WORKER + "-1", pods.get(WORKER + "-1"));
  }

  @Test
  @Order(6)
  void whatIsDeletedOrAlteredIsRepaired() {
    String budget =
        "/apis/policy/v1/namespaces/" + site.namespace + "/poddisruptionbudgets/" + WORKER;
    kube.delete(site.core + "/services/alluxio-cluster-s3");
    kube.delete(budget);
    kube.patch(
        site.core + "/services/" + WORKER, "{\"spec\":{\"publishNotReadyAddresses\":false}}");
    kube.patch(site.sets + "/" + WORKER, "{\"spec\":{\"minReadySeconds\":1}}");
    site.alluxio("mount", "remove", "--path", "/data");

    site.await(
        "the repairs",
        () -> {
          assertThat(kube.get(site.core + "/services/alluxio-cluster-s3")).isNotEmpty();
          assertThat(kube.get(budget)).isNotEmpty();
          assertThat(
                  kube.get(site.core + "/services/" + WORKER)
                      .at("/spec/publishNotReadyAddresses")
                      .asBoolean())
              .isTrue();
          assertThat(kube.get(site.sets + "/" + WORKER).at("/spec/minReadySeconds").asInt())
              .isEqualTo(5);
          site.readAll();
        });
  }

  @Test
  @Order(7)
  void theSchemaRefusesAWrongSpec() {
    Map.of(
            "{'worker':{'count':-1}}", "spec.worker.count",
            "{'worker':{'cuont':1}}", "unknown field",
            "{'worker':{'useExternalId':true}}", "not supported",
            "{'worker':{'pagestore':{'size':'big'}}}", "spec.worker.pagestore.size",
            "{'workerGroups':[{'name':'0'}]}", "spec.workerGroups[0].name",
            "{'etcd':{'replicaCount':2}}", "Unsupported value",
            "{'etcd':{'replicaCount':1}}", "fixed when a cluster is created",
            "{'mounts':[{'path':'/a','ufsUri':'/b'}]}", "one of claimName and hostPath")
        .forEach(
            (spec, cause) -> {
              HttpResponse<String> answer =
                  kube.tryPatch(site.resource, "{\"spec\":" + spec.replace('\'', '"') + "}");
              assertThat(answer.statusCode()).as(spec).isBetween(400, 422);
              assertThat(answer.body()).contains(cause);
            });
  }

  @Test
  @Order(8)
  void aWrongPropertyOrAFixedSettingIsAConditionAndLeavesThePodsAlone() {
    Map<String, String> pods = site.podUids();
    int workers = site.workerIds().size();

    JsonNode tag = kube.get(site.resource).at("/spec/imageTag");

    site.change("{'imageTag':'other','properties':{'ringcache.metadata.ttl':'soon'}}");
    awaitRefusal("Bad value 'soon' for ringcache.metadata.ttl");
    site.change(
        "{'properties':{'ringcache.metadata.ttl':null},'worker':{'pagestore':{'size':'5Gi'}}}");
    awaitRefusal("which Kubernetes cannot change");
    site.readAll();
    site.change("{'imageTag':" + tag + ",'worker':{'pagestore':{'size':'256Mi'}}}");
    site.awaitSettled(workers);

    assertThat(site.podUids()).isEqualTo(pods);
  }

  private static void awaitRefusal(String cause) {
    site.await(
        cause, () -> assertThat(site.condition("Valid").path("message").asText()).contains(cause));
    assertThat(site.condition("Valid").path("status").asText()).isEqualTo("False");
  }

  @Test
  @Order(9)
  void aDeadWorkerOfAStaticRingIsDeregisteredWhenItsTimeIsUp() {
    site.alluxio("ring", "set", "alluxio.user.dynamic.consistent.hash.ring.enabled=false");
    site.kubelet.crash(WORKER + "-1");
    site.await("it is missed", () -> assertThat(site.alluxio("info", "nodes")).contains("OFFLINE"));

    site.change("{'worker':{'count':1},'drain':{'offlineTimeoutSeconds':5}}");
    site.awaitSettled(1);

    assertThat(site.kubelet.pod("operator").process().log()).contains("Deregistered");
    site.readAll();
  }

  @Test
  @Order(10)
  void deletingTheClusterRemovesWhatItOwnsAndNothingElse() {
    kube.delete(site.resource);

    site.await(
        "the collection",
        () -> {
          assertThat(site.podUids().keySet()).singleElement().asString().startsWith("operator");
          assertThat(kube.get(site.sets).path("items")).isEmpty();
          assertThat(kube.get(site.core + "/services").path("items")).isEmpty();
          assertThat(kube.get(site.core + "/persistentvolumeclaims").path("items")).isEmpty();
          assertThat(kube.get(site.core + "/secrets/alluxio-cluster-credentials")).isEmpty();
        });
    assertThat(kube.get(site.core + "/secrets/" + Installation.UFS_SECRET)).isNotEmpty();
    assertThat(site.ufs.requests()).allMatch(request -> request.method().matches("GET|HEAD"));
    assertThat(site.kubelet.pod("operator").process().log()).doesNotContain("ERROR", "\tat ");
  }
}
