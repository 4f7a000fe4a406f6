package io.ringcache.s3;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.harness.Child;
import io.ringcache.harness.FreePorts;
import io.ringcache.harness.Http;
import io.ringcache.harness.LocalRun;
import io.ringcache.harness.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What {@code local} keeps from the user's browser, and from the host's other users. */
class LocalGuardsIT {
  private static final String CONTENT = "the private content";

  @RegisterExtension static final Sandbox sandbox = new Sandbox();
  private static LocalRun local;
  private static Path state;
  private static Settings settings;

  @BeforeAll
  static void startLocal() throws IOException {
    Path source = sandbox.folder("private-folder");
    Files.writeString(source.resolve("a"), CONTENT);
    state = sandbox.folder("local").resolve("state");
    local = new LocalRun(sandbox, source.toString(), "--workers=1", "--state=" + state);
    settings = Settings.load(Map.of("RINGCACHE_CONF_DIR", state + "/conf"), Map.of());
    assertThat(settings.isSet(Keys.ETCD_ENDPOINTS)).isTrue();
    assertThat(settings.isSet(Keys.COORDINATOR_WEB_PORT)).isTrue();
  }

  @Test
  void aWebPageCannotReadAnObjectButTheUserCan() throws IOException {
    URI object = local.endpoint().resolve("/data/a");

    // One connection: the user's own request vouches for none after it.
    String answers =
        Http.raw(
            local.endpoint(),
            Http.rawGet("/data/a", "Sec-Fetch-Site: none")
                + Http.rawGet("/data/a", "Sec-Fetch-Site: cross-site")
                + Http.rawGet("/data/a", "Sec-Fetch-Site: same-origin")
                + Http.rawGet("/data/a", "Origin: null", "Connection: close"));

    assertThat(answers.replaceAll("(?s).*?HTTP/1.1 (\\d+)|.+", "$1")).isEqualTo("200403403403");
    assertThat(answers).containsOnlyOnce(CONTENT).doesNotContainIgnoringCase("access-control");
    assertThat(rebound(object)).startsWith("HTTP/1.1 403");
    assertThat(Http.get(object).text()).isEqualTo(CONTENT);
  }

  @Test
  void aWebPageGetsNothingFromTheCoordinatorOrEtcd() throws IOException {
    URI mounts = Http.loopback(settings.get(Keys.COORDINATOR_WEB_PORT)).resolve("/api/v1/mounts");
    URI etcd = settings.get(Keys.ETCD_ENDPOINTS).getFirst();

    assertThat(rebound(mounts)).doesNotContain("private-folder");
    assertThat(Http.get(mounts, "Origin", "null").text()).doesNotContain("private-folder");
    assertThat(Http.call("DELETE", URI.create(mounts + "/data")).status()).isBetween(400, 499);
    assertThat(Http.call("POST", etcd.resolve("/v3/kv/range")).status()).isEqualTo(404);
    assertThat(Http.get(local.endpoint().resolve("/data/a")).text()).isEqualTo(CONTENT);
  }

  @Test
  void aUserWithoutTheSecretAddsNeitherAMountNorAWorker() {
    Child.Exit mount =
        asAnotherUser("mount", "add", "--path=/more", "--ufs-uri=" + sandbox.folder("more"));
    Child.Exit worker =
        asAnotherUser(
            "worker",
            "-Dringcache.worker.rest.port=" + FreePorts.take(),
            "-Dringcache.worker.web.port=" + FreePorts.take());

    assertThat(List.of(mount, worker))
        .allSatisfy(
            exit -> {
              assertThat(exit.status()).isOne();
              assertThat(exit.err()).contains("secret");
            });
    assertThat(Http.get(local.endpoint().resolve("/more")).text()).contains("NoSuchBucket");
  }

  @Test
  void theCacheAndTheSecretAreTheOwnersAlone() throws IOException {
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(state)))
        .isEqualTo("rwx------");
    assertThat(settings.get(Keys.CLUSTER_SECRET_FILE).orElseThrow()).startsWith(state);
  }

  /** The sandbox's own conf and state folders stand for that user's, with another secret. */
  private static Child.Exit asAnotherUser(String... arguments) {
    List<String> words = new ArrayList<>(List.of(arguments));
    words.add("-Dringcache.etcd.endpoints=" + settings.get(Keys.ETCD_ENDPOINTS).getFirst());
    return sandbox.start("another user", sandbox.ringcache(words)).awaitExit();
  }

  /** As from a site whose name leads to loopback. The name goes in the header alone. */
  private static String rebound(URI uri) throws IOException {
    String request = Http.rawGet(uri.getPath(), "Connection: close");
    return Http.raw(uri, request.replace("localhost", "site.example"));
  }
}
