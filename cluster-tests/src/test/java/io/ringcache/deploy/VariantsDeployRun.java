package io.ringcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.harness.Checkout;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Shell;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Other shapes of cluster than the guide's. */
class VariantsDeployRun {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Installation site;

  @AfterEach
  void stopTheKubelet() {
    if (site != null) {
      site.close();
    }
  }

  @Test
  void groupsOnHostPathsWithTlsRollInTurnAndCanBeReplaced() {
    site = new Installation(sandbox, "c");
    site.scheme = "https";
    site.installOperator();
    site.createSecret("tls", certificate(site.namespace));
    site.createSecret(
        "c-s3", Map.of("AWS_ACCESS_KEY_ID", "my-own", "AWS_SECRET_ACCESS_KEY", "my-own-secret"));
    site.apply(
        """
        apiVersion: ringcache.io/v1alpha1
        kind: RingCacheCluster
        metadata: {name: c}
        spec:
          properties:
            alluxio.user.worker.selection.policy.consistent.hash.provider.impl: CAPACITY
            ringcache.ring.stripe.size: 1MB
            ringcache.worker.stop.delay: 1s
          tls: {secretName: tls}
          etcd: {replicaCount: 1}
          coordinator: {count: 2}
          worker: {count: 1}
          workerGroups:
            - name: small
              worker: {nodeSelector: {disks: 1}, pagestore: {size: 256Mi}}
            - name: big
              worker:
                systemInfo: {hostPath: /mnt/alluxio/system-info}
                pagestore: {hostPath: "/mnt/a,/mnt/b", size: 256Mi}
          mounts: [%s]
        """
            .formatted(site.mountYaml()));
    site.awaitSettled(2);
    assertThat(site.readAll()).isEqualTo(site.ufs.bytesSent());
    site.ufs.resetCounts();
    Map<String, String> ids = site.workerIds();

    site.change("{'properties':{'ringcache.metadata.ttl':'1hr'}}");
    site.awaitSettled(2);
    assertThat(site.kubelet.mostWorkersDown()).isEqualTo(1);
    assertThat(site.workerIds()).isEqualTo(ids);

    site.change("{'workerGroups':[{'name':'new','worker':{'pagestore':{'size':'1Gi'}}}]}");
    site.awaitSettled(1);
    site.readAll();
    assertThat(site.ufs.bytesSent()).isZero();
    assertThat(site.workerIds()).containsOnlyKeys("c-worker-new-0");

    site.kube.delete(site.resource);
    site.await(
        "the collection",
        () -> assertThat(site.kube.get(site.core + "/secrets/c-credentials")).isEmpty());
    assertThat(site.kube.get(site.core + "/secrets/c-s3")).isNotEmpty();
    assertThat(site.kube.get(site.core + "/secrets/tls")).isNotEmpty();
  }

  @Test
  void thePlainManifestsRunWithNoOperator() {
    site = new Installation(sandbox, "cache");
    site.createSecret("cache-credentials", Map.of("cluster-secret", "a secret of the user's own"));
    site.createSecret(
        "cache-s3", Map.of("AWS_ACCESS_KEY_ID", "access", "AWS_SECRET_ACCESS_KEY", "secret"));
    String example = Shell.read(Installation.K8S.resolve("examples/plain.yaml"));
    Path own =
        Shell.write(
            sandbox.folder("").resolve("own.yaml"),
            example.replace("namespace: ringcache", "namespace: " + site.namespace));

    site.apply(
        Shell.run(
            "\"$1\" render <\"$2\"",
            Checkout.root().resolve("target/bin/ringcache-operator"),
            own));
    site.await("the workers", () -> assertThat(site.kubelet.readyWorkers()).hasSize(3));
    site.alluxio(
        "mount",
        "add",
        "--path=/data",
        "--ufs-uri=" + site.ufs.ufsUri(),
        "--option=ringcache.underfs.s3.endpoint=" + site.ufs.endpoint(),
        "--option=ringcache.underfs.s3.anonymous=true");

    site.await("a read", site::readAll);
  }

  @Test
  void theChartPassesLintInEachOfItsModes() {
    Kube kube = new Kube(sandbox);
    String chart = Installation.K8S.resolve("chart").toString();

    assertThat(kube.run("helm", "lint", "--strict", chart).succeeded().out())
        .contains("0 chart(s) failed");
    assertThat(kube.run("helm", "template", chart, "--set=watchNamespaces={a,b}").succeeded().out())
        .contains("namespace: \"a\"", "namespace: \"b\"", "value: \"a,b\"")
        .doesNotContain("ClusterRole");
    assertThat(
            kube.run("helm", "template", chart, "--set=watchAllNamespaces=true").succeeded().out())
        .contains("kind: ClusterRoleBinding")
        .doesNotContain("kind: Role", "QUARKUS_OPERATOR_SDK_NAMESPACES");
  }

  private Map<String, String> certificate(String namespace) {
    Path folder = sandbox.folder("tls");
    Shell.run(
        """
        cd "$1"
        new='openssl req -x509 -newkey rsa:2048 -nodes -days 2'
        $new -subj /CN=authority -keyout ca.key -out ca.crt
        $new -subj /CN=ringcache -keyout tls.key -out tls.crt -CA ca.crt -CAkey ca.key \\
          -addext basicConstraints=CA:false \\
          -addext "subjectAltName=DNS:*.c-worker.$2.svc,DNS:*.c-coordinator.$2.svc"
        """,
        folder,
        namespace);
    return Map.of(
        "ca.crt", Shell.read(folder.resolve("ca.crt")),
        "tls.crt", Shell.read(folder.resolve("tls.crt")),
        "tls.key", Shell.read(folder.resolve("tls.key")));
  }
}
