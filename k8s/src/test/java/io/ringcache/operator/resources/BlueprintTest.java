package io.ringcache.operator.resources;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.ringcache.config.Keys;
import io.ringcache.operator.change.FixedSettings;
import io.ringcache.operator.spec.InvalidSpecException;
import io.ringcache.operator.spec.Specs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlueprintTest {
  @Test
  void theGuidesFragmentsGiveItsRingAndItsIdentityFile() {
    StatefulSet set =
        workers(
            """
            properties:
              alluxio.user.dynamic.consistent.hash.ring.enabled: "true"
              alluxio.user.worker.selection.policy.consistent.hash.provider.impl: DEFAULT
            worker:
              useExternalId: false
              systemInfo:
                hostPath: /mnt/alluxio/system-info
            """);

    assertThat(environment(set))
        .containsEntry(Keys.RING_DYNAMIC.environmentName(), "true")
        .containsEntry(Keys.RING_PROVIDER.environmentName(), "DEFAULT")
        .containsEntry(
            Keys.IDENTITY_FILE.environmentName(), "/var/lib/ringcache/system-info/worker_identity");
    assertThat(pod(set).getVolumes().getLast().getHostPath().getPath())
        .isEqualTo("/mnt/alluxio/system-info");
    assertThat(pod(set).getInitContainers().getFirst().getArgs())
        .containsExactly("/var/lib/ringcache/cache-0", "/var/lib/ringcache/system-info");
    assertThat(set.getSpec().getVolumeClaimTemplates()).isEmpty();
  }

  @Test
  void byDefaultTheIdentityIsInTheClaimAndNothingRunsAsRoot() {
    StatefulSet set = workers("{}");

    assertThat(environment(set).get(Keys.IDENTITY_FILE.environmentName()))
        .isEqualTo(container(set).getVolumeMounts().getLast().getMountPath() + "/worker_identity");
    assertThat(
            set.getSpec()
                .getVolumeClaimTemplates()
                .getFirst()
                .getSpec()
                .getResources()
                .getRequests())
        .hasToString("{storage=11Gi}");
    assertThat(all(plan("{}"), StatefulSet.class))
        .hasSize(3)
        .allSatisfy(
            each -> {
              assertThat(pod(each).getInitContainers()).isEmpty();
              assertThat(pod(each).getSecurityContext().getRunAsNonRoot()).isTrue();
              assertThat(container(each).getSecurityContext().getReadOnlyRootFilesystem()).isTrue();
              assertThat(container(each).getStartupProbe()).isNotNull();
              assertThat(container(each).getLivenessProbe()).isNotNull();
              assertThat(container(each).getReadinessProbe()).isNotNull();
            });
  }

  @Test
  void theInitContainerCanBeSwitchedOff() {
    assertThat(
            pod(workers("worker: {chownHostPaths: false, pagestore: {type: hostPath}}"))
                .getInitContainers())
        .isEmpty();
  }

  @Test
  void groupsInheritWhatTheyLeaveOut() {
    Blueprint plan =
        plan(
            """
            worker: {count: 2, nodeSelector: {role: cache}, pagestore: {size: 1Ti}}
            workerGroups:
              - worker: {nodeSelector: {disks: 1}}
              - name: big
                worker: {count: 5, pagestore: {hostPath: "/a, /b", size: "2Ti,3Ti"}}
            """);
    List<StatefulSet> sets = plan.workerSets();

    assertThat(sets)
        .extracting(set -> set.getMetadata().getName() + " " + set.getSpec().getReplicas())
        .containsExactly("c-worker-group1 2", "c-worker-big 5");
    assertThat(pod(sets.getFirst()).getNodeSelector())
        .isEqualTo(Map.of("role", "cache", "disks", "1"));
    assertThat(environment(sets.getFirst()))
        .containsEntry(Keys.PAGE_STORE_SIZES.environmentName(), "1Ti");
    assertThat(pod(sets.getLast()).getInitContainers().getFirst().getArgs()).hasSize(2);
    assertThat(plan.spec().workerCount()).isEqualTo(7);
  }

  @Test
  void scalingChangesNoPodsTemplate() {
    assertThat(all(plan("worker: {count: 9}"), StatefulSet.class).map(BlueprintTest::pod))
        .isEqualTo(all(plan("{}"), StatefulSet.class).map(BlueprintTest::pod).toList());
    assertThat(WorkerSet.version(workers("worker: {count: 9}")))
        .isEqualTo(WorkerSet.version(workers("{}")))
        .isNotEqualTo(WorkerSet.version(workers("imageTag: next")));
  }

  @Test
  void theHeapIsHalfOfTheMemoryLimit() {
    assertThat(
            environment(workers("worker: {resources: {limits: {memory: 3Gi}}}"))
                .get("RINGCACHE_OPTS"))
        .startsWith("-Xmx1536m ");
  }

  @Test
  void kubernetesExpandsNothingInAUsersValue() {
    assertThat(
            environment(
                workers(
                    "worker: {count: 1}\netcd: {external: {endpoints: ['http://$(POD_NAME)']}}")))
        .containsEntry(Keys.ETCD_ENDPOINTS.environmentName(), "http://$$(POD_NAME)");
  }

  @Test
  void onlyTheS3ServiceLeavesOutUnreadyPods() {
    assertThat(all(plan("s3: {preferSameNode: true}"), Service.class))
        .extracting(
            service ->
                "%s %s %s"
                    .formatted(
                        service.getMetadata().getName(),
                        service.getSpec().getPublishNotReadyAddresses(),
                        service.getSpec().getTrafficDistribution()))
        .containsExactly(
            "c-etcd true null",
            "c-coordinator true null",
            "c-worker true null",
            "c-s3 null PreferSameNode");
  }

  @Test
  void anExternalEtcdTakesThePlaceOfTheManagedOne() {
    Blueprint plan =
        plan("etcd: {external: {endpoints: ['https://e:2379'], secretName: u, tlsSecretName: t}}");

    assertThat(plan.support()).noneMatch(each -> each.getMetadata().getName().equals("c-etcd"));
    assertThat(Credentials.needs(plan.names(), plan.spec()))
        .extracting(need -> need.secret() + need.keys())
        .contains("c-credentials[cluster-secret]", "u[username, password]", "t[ca.crt]");
    assertThat(environment(plan.workerSets().getFirst()))
        .containsEntry(Keys.ETCD_CA_FILE.environmentName(), "/etc/ringcache/etcd-tls/ca.crt");
  }

  @Test
  void everyVariableThatLooksLikeAPropertyIsOne() {
    Blueprint plan =
        plan(
            """
            tls: {secretName: s}
            etcd: {external: {endpoints: ['https://e'], secretName: u, tlsSecretName: t, clientCertificate: true}}
            """);
    List<String> keys = Keys.all().stream().map(key -> key.environmentName()).toList();

    assertThat(container(plan.workerSets().getFirst()).getEnv())
        .extracting(EnvVar::getName)
        .doesNotHaveDuplicates()
        .filteredOn(name -> !List.of("POD_NAME", "RINGCACHE_OPTS").contains(name))
        .isSubsetOf(keys);
  }

  @Test
  void anAlluxioPropertyThatMeansNothingHereIsOnlyReported() {
    assertThat(plan("properties: {alluxio.license: x}").properties().settings().warnings())
        .singleElement()
        .asString()
        .contains("alluxio.license");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          properties: {ringcache.metadata.ttl: soon}         | Bad value 'soon' for ringcache.metadata.ttl: expected a duration
          properties: {ringcache.metadata.tl: 1s}            | Did you mean ringcache.metadata.ttl
          properties: {metadata.ttl: 1s}                     | must start with ringcache.
          properties: {ringcache.ring.stripe.size: 1500KB}   | must be a multiple
          properties: {alluxio.worker.page.store.sizes: 1GB} | Use spec.worker.pagestore
          properties: {ringcache.cluster.secret: x}          | Use the Secret c-credentials
          properties: {ringcache.log.level: INFO, alluxio.log.level: WARN} | both prefixes
          worker: {useExternalId: true}                      | not supported
          worker: {cuont: 1}                                 | spec.worker.cuont is not a field
          worker: {count: many}                              | spec.worker.count has the wrong type
          worker: {pagestore: {size: "1Gi,2Gi"}}             | one for each host path
          worker: {onePerNode: false, pagestore: {hostPath: /a}} | would share a host path
          workerGroups: [{name: group2}, {}]                 | Two worker groups are named group2
          mounts: [{path: /a, options: {s3a.secretKey: x}}]  | secretName
          mounts: [{path: /a, options: {s3a.sessionToken: x}}] | secretName
          worker: {systemInfo: {hostPath: /a}, pagestore: {type: persistentVolumeClaim}} | one UUID
          """)
  void aWrongSpecIsRefusedWithItsCause(String spec, String cause) {
    assertThatThrownBy(() -> plan(spec))
        .isInstanceOf(InvalidSpecException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void whatARunningClusterCannotFollowIsRefused() {
    StatefulSet live = workers("{}");

    FixedSettings.checkProperties(
        live, workers("properties: {alluxio.worker.page.store.page.size: 1024KB}"));
    assertThatThrownBy(
            () ->
                FixedSettings.checkProperties(
                    live, workers("properties: {alluxio.worker.page.store.page.size: 4MB}")))
        .hasMessageContaining("Set it back to 1MB");
    assertThatThrownBy(
            () -> FixedSettings.checkClaims(live, workers("worker: {pagestore: {size: 20Gi}}")))
        .hasMessageContaining("11Gi")
        .hasMessageContaining("22Gi");
  }

  private static Blueprint plan(String spec) {
    try {
      return Blueprint.of(new Names("c", "ns"), Specs.read(new YAMLMapper().readTree(spec)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <T extends HasMetadata> Stream<T> all(Blueprint plan, Class<T> type) {
    return Stream.concat(plan.support().stream(), plan.workerSets().stream())
        .filter(type::isInstance)
        .map(type::cast);
  }

  private static StatefulSet workers(String spec) {
    return plan(spec).workerSets().getFirst();
  }

  private static PodSpec pod(StatefulSet set) {
    return set.getSpec().getTemplate().getSpec();
  }

  private static Container container(StatefulSet set) {
    return pod(set).getContainers().getFirst();
  }

  private static Map<String, String> environment(StatefulSet set) {
    return container(set).getEnv().stream()
        .filter(variable -> variable.getValue() != null)
        .collect(toMap(EnvVar::getName, EnvVar::getValue));
  }
}
