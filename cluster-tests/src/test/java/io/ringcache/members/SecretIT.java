package io.ringcache.members;

import static io.ringcache.members.Members.NEVER;
import static io.ringcache.members.Members.TIMEOUT;
import static io.ringcache.members.Members.nodes;
import static io.ringcache.members.Members.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.config.Settings;
import io.ringcache.control.ControlClient;
import io.ringcache.etcd.Entry;
import io.ringcache.etcd.Etcd;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import io.ringcache.membership.ClusterStore;
import io.ringcache.membership.Worker;
import io.ringcache.membership.WorkerCaller;
import io.ringcache.trust.ClusterSecret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The cluster secret: what it keeps out, and how it is changed. */
class SecretIT {
  private static final String SECRET = "the secret of this test";
  private static final String OTHER = "another secret of this test";

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private final Cluster cluster = new Cluster(sandbox).set(TIMEOUT, NEVER);
  private final Settings settings =
      Settings.of(
          Map.of(
              "ringcache.etcd.endpoints",
              cluster.etcd().endpoint().toString(),
              "ringcache.cluster.secret",
              SECRET));

  @Test
  void withoutItNobodyJoinsMountsOrCalls() {
    cluster.set("cluster.secret", SECRET).start(1);
    cluster.set("cluster.secret", OTHER);
    assertThat(refusal(cluster.newWorker())).contains("cluster secret");
    String folder = sandbox.folder("ufs").toString();
    assertThat(cluster.run("mount", "add", "--path", "/data", "--ufs-uri", folder).err())
        .contains("cluster secret");

    Worker worker = sandbox.own(ClusterStore.open(settings)).workers().getFirst();
    assertThat(call(worker, SECRET).isFrom(worker.id())).isTrue();
    assertThat(call(worker, OTHER)).isEqualTo(new WorkerCaller.Gone());
  }

  private WorkerCaller.Answer call(Worker worker, String secret) {
    return new ControlClient(settings, ClusterSecret.of(secret)).call(worker, null);
  }

  @Test
  void aRecordThatWasCopiedInEtcdIsIgnored() {
    Service worker = cluster.set("cluster.secret", SECRET).start(1).worker(0);
    cluster.mountFolder("data");
    Etcd etcd = sandbox.own(new Etcd(settings, Etcd.Patience.ofCommand(settings)));
    Entry mount =
        etcd.list().entries().stream()
            .filter(e -> e.key().endsWith("/data"))
            .findAny()
            .orElseThrow();
    etcd.commit(etcd.transaction().put(mount.key() + "2", mount.value(), 0));

    Waiting.await("the warning").until(() -> worker.process().log().contains("not signed"));
    assertThat(worker.get("/data2/a").text()).contains("NoSuchBucket");
    assertThat(cluster.run("mount", "list").succeeded().out()).doesNotContain("data2");
  }

  @Test
  void threeRollingRestartsChangeItAndKeepTheMountsAndTheCache() throws IOException {
    Path file = Files.writeString(sandbox.folder("etc").resolve("secret"), SECRET);
    cluster.set("cluster.secret.file", file).start(2);
    DataSet data = new DataSet(cluster, 30);
    Service coordinator = cluster.newCoordinator().start();

    for (List<String> lines :
        List.of(List.of(SECRET, OTHER), List.of(OTHER, SECRET), List.of(OTHER))) {
      Files.write(file, lines);
      for (Service worker : cluster.runningWorkers()) {
        worker.process().stop();
        worker.start();
        cluster.awaitAgreement();
        for (Service reader : cluster.runningWorkers()) {
          assertThat(data.readThrough(reader)).as("with %s", lines).containsOnly("HIT");
        }
      }
      if (lines.equals(List.of(OTHER, SECRET))) {
        // The last to restart still signs what it writes with the old secret.
        cluster.run("job", "load", "--path=/data", "--submit", "--wait").succeeded();
      }
      coordinator.process().stop();
      coordinator.start();
    }
    assertThat(cluster.run("job", "list").succeeded().out()).contains("SUCCEEDED");
    assertThat(nodes(cluster)).hasSize(2);
    assertThat(data.ufs.bytesSent()).isZero();

    Files.writeString(file, SECRET);
    assertThat(refusal(cluster.newWorker())).contains("cluster secret");
  }
}
