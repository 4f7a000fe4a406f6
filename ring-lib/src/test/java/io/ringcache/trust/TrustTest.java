package io.ringcache.trust;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringcache.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrustTest {
  private static final String OLD = "the old cluster secret";
  private static final String NEW = "the new cluster secret";
  private static final String REMOTE = "etcd.endpoints=192.0.2.1";
  private static final byte[] DATA = "data".getBytes(UTF_8);

  @TempDir Path state;

  @Test
  void proofsAndSignaturesHoldForOneUseOnly() {
    ClusterSecret secret = ClusterSecret.of(NEW);
    assertThat(secret.accepts("peer", secret.proof("peer"))).isTrue();
    assertThat(secret.accepts("control", secret.proof("peer"))).isFalse();
    assertThat(secret.verifies("a", DATA, secret.sign("a", DATA))).isTrue();
    assertThat(secret.verifies("b", DATA, secret.sign("a", DATA))).isFalse();
    assertThat(secret.verifies("a", DATA, ClusterSecret.of(OLD).sign("a", DATA))).isFalse();
  }

  @Test
  void aRotationAcceptsTheOldSecretAndUsesTheNew() {
    ClusterSecret old = ClusterSecret.of(OLD);
    ClusterSecret rotating = ClusterSecret.of(NEW, OLD);
    assertThat(rotating.accepts("peer", old.proof("peer"))).isTrue();
    assertThat(rotating.unseal(old.seal(DATA))).isEqualTo(DATA);
    assertThat(ClusterSecret.of(NEW).unseal(rotating.seal(DATA))).isEqualTo(DATA);
  }

  @Test
  void anyChangeToASealedValueIsNoticed() {
    ClusterSecret secret = ClusterSecret.of(NEW);
    byte[] sealed = secret.seal(DATA);
    assertThat(secret.seal(DATA)).isNotEqualTo(sealed);
    for (int i = 0; i < sealed.length; i++) {
      byte[] altered = sealed.clone();
      altered[i] ^= 1;
      assertThatThrownBy(() -> secret.unseal(altered)).isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void processesThatStartTogetherShareOnePrivateGeneratedSecret() throws IOException {
    assertThat(IntStream.range(0, 8).parallel().mapToObj(i -> ClusterSecret.load(with()).proof("")))
        .containsOnly(ClusterSecret.load(with()).proof(""));
    assertThat(Files.getPosixFilePermissions(state.resolve("ringcache/cluster_secret")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void aSecretFileMayHoldTheOldSecretToo() throws IOException {
    Path file =
        Files.writeString(
            state.resolve("secret"),
            "\uFEFF# for the tests, only\n" + NEW + " \r\n" + OLD + "\r\n");
    assertThat(ClusterSecret.load(with("cluster.secret.file=" + file)).proofs("x"))
        .isEqualTo(ClusterSecret.of(NEW, OLD).proofs("x"));
    assertThatThrownBy(() -> ClusterSecret.load(with("cluster.secret=short")))
        .hasMessageContaining("at least 16");
  }

  @Test
  void aSingleHostStaysOnLoopback() {
    assertThat(Access.bindHost(with())).isEqualTo("127.0.0.1");
    assertThat(Access.advertisedHost(with("bind.host=[::1]"))).isEqualTo("::1");
    assertThat(Access.bindHost(with("worker.hostname=127.0.0.2"))).isEqualTo("127.0.0.2");
    assertThatThrownBy(() -> Access.advertisedHost(with("worker.hostname=192.0.2.2")))
        .hasMessageContaining("listens only on 127.0.0.1");
  }

  @Test
  void anyOtherAddressNeedsASecretAndADecisionOnKeys() {
    String secret = "cluster.secret=" + NEW;
    assertThatThrownBy(() -> Access.bindHost(with(REMOTE))).hasMessageContaining("openssl rand");
    assertThatThrownBy(() -> Access.bindHost(with("bind.host=0.0.0.0", secret)))
        .hasMessageContaining("s3.anonymous=true");
    assertThat(Access.bindHost(with(REMOTE, secret, "s3.anonymous=true"))).isEqualTo("0.0.0.0");
    assertThat(Access.bindHost(with(REMOTE, secret, "s3.access.key=a", "s3.secret.key=b")))
        .isEqualTo("0.0.0.0");
    assertThatThrownBy(() -> Access.advertisedHost(with(REMOTE, "bind.host=127.0.0.1")))
        .hasMessageContaining("could not reach this worker at 127.0.0.1");
  }

  private Settings with(String... properties) {
    return Settings.load(
        Map.of("XDG_STATE_HOME", state.toString(), "RINGCACHE_CONF_DIR", state.toString()),
        Arrays.stream(properties)
            .map(property -> property.split("=", 2))
            .collect(Collectors.toMap(pair -> "ringcache." + pair[0], pair -> pair[1])));
  }
}
