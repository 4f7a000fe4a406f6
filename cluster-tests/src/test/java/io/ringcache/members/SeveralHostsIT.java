package io.ringcache.members;

import static io.ringcache.members.Members.TIMEOUT;
import static io.ringcache.members.Members.awaitCounts;
import static io.ringcache.members.Members.awaitLease;
import static io.ringcache.members.Members.nodes;
import static io.ringcache.members.Members.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ringcache.fixture.EtcdProcess;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Etcd;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * What a cluster on several hosts needs: addresses, and an etcd that is protected and redundant.
 */
class SeveralHostsIT {
  private static final String SECRET = "a secret for this test";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void etcdWithAPassword() {
    EtcdProcess etcd = sandbox.own(new EtcdProcess(sandbox.folder("etcd"))).start();
    Cluster cluster = clusterOn(etcd.requirePassword("cache", "sésame")).start(1);
    assertThat(nodes(cluster)).hasSize(1);
    assertThat(refusal(cluster.newWorker().set("etcd.password", "hunter2")))
        .contains(etcd.endpoint(), "ringcache.etcd.password")
        .doesNotContain("hunter2");
  }

  @Test
  void etcdWithTls() {
    EtcdProcess etcd = sandbox.own(new EtcdProcess(sandbox.folder("etcd"))).withTls().start();
    Cluster cluster = clusterOn(etcd).start(1);
    assertThat(nodes(cluster)).hasSize(1);
    assertThat(refusal(cluster.newCoordinator().set("etcd.tls.ca.file", "")))
        .contains(etcd.endpoint(), "certificate");
  }

  @Test
  void workersLeaveAFrozenEtcdMemberAndKeepTheirLeases() throws InterruptedException {
    List<EtcdProcess> members = EtcdProcess.startCluster(sandbox.folder("etcd"), 3);
    members.forEach(sandbox::own);
    String all = members.stream().map(EtcdProcess::endpoint).collect(Collectors.joining(","));
    Cluster cluster = clusterOn(members.getFirst()).set("etcd.endpoints", all).set(TIMEOUT, "6s");
    Service worker = cluster.start(1).worker(0);

    members.getFirst().signal("STOP");
    Thread.sleep(7000);
    cluster.start(1);
    assertThat(nodes(cluster)).hasSize(2).allMatch(row -> row.endsWith("ONLINE"));
    assertThat(worker.process().log()).doesNotContain("lease has ended");

    members.get(1).signal("STOP"); // The third answers, but has no leader.
    awaitLease(worker, "degraded", true);
    members.getFirst().signal("CONT");
    awaitLease(worker, "held", true);
    cluster.start(1);
  }

  @Test
  void twoClustersShareAnEtcdAndNothingElse() throws IOException {
    Etcd etcd = new Etcd(sandbox).start();
    Cluster one = new Cluster(sandbox, etcd, "prod").start(1);
    Cluster other = new Cluster(sandbox, etcd, "prod-2").start(1);
    one.mountFolder("data");
    assertThat(nodes(other)).containsExactly(other.worker(0).id() + " 127.0.0.1 ONLINE");
    assertThat(other.worker(0).get("/data/a").text()).contains("NoSuchBucket");
  }

  @Test
  void workersReachEachOtherByNameAndByIpv6() throws IOException {
    assumeTrue(NetworkInterface.getByInetAddress(InetAddress.getAllByName("::1")[0]) != null);
    Cluster cluster = new Cluster(sandbox);
    Service named = cluster.newWorker().set("worker.hostname", "localhost").start();
    DataSet data = new DataSet(cluster, 30);
    Service six = cluster.newWorker().set("bind.host", "[::1]").launch();
    awaitCounts(named, 2, 0);

    assertThat(nodes(cluster))
        .containsExactlyInAnyOrder(named.id() + " localhost ONLINE", six.id() + " ::1 ONLINE");
    Waiting.await("both have cached their shares")
        .untilAsserted(() -> assertThat(data.readThrough(named)).containsOnly("HIT"));
    assertThat(Members.ring(cluster).getList("workers.cachedBytes", Long.class))
        .allMatch(bytes -> bytes > 0);
  }

  @Test
  void anOpenAddressNeedsASecretAndADecisionOnKeys() {
    Cluster cluster = new Cluster(sandbox).set("bind.host", "0.0.0.0");
    assertThat(refusal(cluster.newCoordinator())).contains("cluster.secret", "openssl rand");
    cluster.set("cluster.secret", SECRET);
    // Another host's name to ringcache, which goes by the text, and loopback to the resolver.
    String elsewhere = "127.1";
    Service open = cluster.newWorker().set("worker.hostname", elsewhere);
    assertThat(refusal(open)).contains("s3.access.key", "s3.anonymous=true");

    open.set("s3.access.key", "reader").set("s3.secret.key", SECRET).start();
    assertThat(open.get("/data/a").status()).isEqualTo(403);
    assertThat(refusal(cluster.newWorker().set("bind.host", "127.0.0.1")))
        .contains("loopback", "a worker at " + elsewhere);
  }

  private Cluster clusterOn(EtcdProcess etcd) {
    Cluster cluster = new Cluster(sandbox, new Etcd(sandbox), "default");
    etcd.properties().forEach((key, value) -> cluster.set(key.replace("ringcache.", ""), value));
    return cluster;
  }
}
