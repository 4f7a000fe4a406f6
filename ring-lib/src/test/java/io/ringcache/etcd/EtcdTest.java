package io.ringcache.etcd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.ringcache.config.Settings;
import io.ringcache.fixture.EtcdProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EtcdTest {
  private static final byte[] VALUE = {1};

  @TempDir Path folder;
  private final List<AutoCloseable> open = new ArrayList<>();

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable each : open) {
      each.close();
    }
  }

  @Test
  void listingsArePagedAndKeepToOneCluster() {
    EtcdProcess server = own(new EtcdProcess(folder)).start();
    Etcd etcd = client(server, "cluster.name", "a");
    put(client(server, "cluster.name", "a0"), "foreign");
    put(client(server, "cluster.name", "a-"), "foreign");
    for (int batch = 0; batch < 12; batch++) {
      Transaction transaction = etcd.transaction();
      for (int i = 0; i < 100; i++) {
        transaction.put("clé/" + (batch * 100 + i), VALUE, 0);
      }
      etcd.commit(transaction);
    }
    assertThat(etcd.list().entries())
        .extracting(Entry::key)
        .hasSize(1200)
        .doesNotHaveDuplicates()
        .allMatch(key -> key.startsWith("clé/"));
  }

  @Test
  void theCheapCheckSeesWritesDeletionsAndRewinds() {
    Etcd etcd = client(own(new EtcdProcess(folder)).start());
    put(etcd, "a");
    put(etcd, "b");
    long revision = etcd.list().revision();
    assertThat(etcd.isCurrent(revision, 2)).isTrue();
    assertThat(etcd.isCurrent(revision + 5, 2)).isFalse();
    put(etcd, "b");
    assertThat(etcd.isCurrent(revision, 2)).isFalse();
    etcd.commit(etcd.transaction().delete("b"));
    assertThat(etcd.isCurrent(revision + 1, 2)).isFalse();
  }

  @Test
  void aWatchSeesALeaseEndAndThenEtcdEnd() {
    EtcdProcess server = own(new EtcdProcess(folder)).start();
    Etcd etcd = client(server);
    Seen seen = new Seen();
    own(etcd.watch(etcd.list().revision(), seen));
    long lease = etcd.grant(Duration.ofMinutes(1));
    etcd.commit(etcd.transaction().put("held", VALUE, lease));
    assertThat(etcd.renew(lease)).isTrue();
    etcd.revoke(lease);
    assertThat(etcd.renew(lease)).isFalse();
    await().until(() -> Optional.empty().equals(seen.latest.get("held")));
    server.close();
    await().untilTrue(seen.ended);
  }

  @Test
  void aWatchFromACompactedRevisionEnds() {
    EtcdProcess server = own(new EtcdProcess(folder)).start();
    Etcd etcd = client(server);
    long revision = etcd.list().revision();
    List.of("a", "b", "c").forEach(key -> put(etcd, key));
    server.compact(etcd.list().revision());
    Seen seen = new Seen();
    own(etcd.watch(revision, seen));
    await().untilTrue(seen.ended);
  }

  @Test
  void callsLeaveAFrozenMemberAndGiveUpOnAFrozenCluster() {
    List<EtcdProcess> members = EtcdProcess.startCluster(folder, 3);
    open.addAll(members);
    String all = members.stream().map(EtcdProcess::endpoint).collect(Collectors.joining(","));
    Etcd etcd = client(members.getFirst(), "etcd.endpoints", all);
    put(etcd, "before");
    members.getFirst().signal("STOP");
    put(etcd, "after");
    assertThat(etcd.list().entries()).hasSize(2);

    members.forEach(member -> member.signal("STOP"));
    long start = System.nanoTime();
    assertThatExceptionOfType(EtcdException.class)
        .isThrownBy(client(members.getFirst(), "etcd.endpoints", all)::list)
        .withMessageContainingAll(all.split(",", -1))
        .matches(e -> !e.isMisconfigured());
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(8));
  }

  @Test
  void passwordsOutlastTheirTokens() throws InterruptedException {
    EtcdProcess server = own(new EtcdProcess(folder, "--auth-token-ttl=1")).start();
    Etcd early = client(server, "etcd.username", "cache", "etcd.password", "sésame");
    put(early, "before passwords");
    server.requirePassword("cache", "sésame");
    put(early, "after");
    Thread.sleep(2500);
    own(early.watch(0, new Seen()));
    Thread.sleep(2500);
    assertThat(early.list().entries()).hasSize(2);

    assertMisconfigured(client(server, "etcd.password", "wrong"), "ringcache.etcd.password");
    assertMisconfigured(client(server, "etcd.username", "", "etcd.password", ""), "etcd.username");
  }

  @Test
  void tlsChecksBothSides() {
    EtcdProcess server = own(new EtcdProcess(folder)).withTls().start();
    put(client(server), "a");
    String otherName = server.endpoint().replace("127.0.0.1", "localhost");
    assertMisconfigured(client(server, "etcd.endpoints", otherName), "localhost");
    assertMisconfigured(client(server, "etcd.tls.ca.file", ""), "etcd.tls");
    assertThatExceptionOfType(EtcdException.class)
        .isThrownBy(client(server, "etcd.tls.cert.file", "", "etcd.tls.key.file", "")::list)
        .withMessageContaining(server.endpoint());
  }

  private static void assertMisconfigured(Etcd etcd, String message) {
    assertThatExceptionOfType(EtcdException.class)
        .isThrownBy(etcd::list)
        .withMessageContaining(message)
        .matches(EtcdException::isMisconfigured);
  }

  private static void put(Etcd etcd, String key) {
    assertThat(etcd.commit(etcd.transaction().put(key, VALUE, 0))).isTrue();
  }

  private Etcd client(EtcdProcess server, String... overrides) {
    Map<String, String> properties = server.properties();
    for (int i = 0; i < overrides.length; i += 2) {
      properties.put("ringcache." + overrides[i], overrides[i + 1]);
    }
    Settings settings = Settings.of(properties);
    return own(new Etcd(settings, Etcd.Patience.ofCommand(settings)));
  }

  private <T extends AutoCloseable> T own(T resource) {
    open.add(resource);
    return resource;
  }

  private static final class Seen implements Etcd.Observer {
    final Map<String, Optional<Entry>> latest = new ConcurrentHashMap<>();
    final AtomicBoolean ended = new AtomicBoolean();

    @Override
    public void changed(long revision, Map<String, Optional<Entry>> changes) {
      latest.putAll(changes);
    }

    @Override
    public void ended() {
      ended.set(true);
    }
  }
}
