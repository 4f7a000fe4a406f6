package io.ringcache.s3;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringcache.client.CacheClient;
import io.ringcache.harness.Child;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Http;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import io.ringcache.s3.Certificates.Issued;
import io.ringcache.s3.Certificates.KeyForm;
import io.ringcache.trust.ClientTls;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.services.s3.S3Client;

/** Two workers and a coordinator whose every port speaks TLS, under a private authority. */
class TlsIT {
  private static final int MIB = 1 << 20;
  private static final String NAMES = "IP:127.0.0.1,DNS:workers";
  private static final Signed READER = new Signed("reader", "reader-secret");

  @RegisterExtension static final Sandbox sandbox = new Sandbox();
  private static Certificates authority;
  private static Issued inUse;
  private static Cluster cluster;
  private static Service coordinator;
  private static CountingS3 ufs;

  @BeforeAll
  static void startCluster() throws IOException {
    authority = new Certificates(sandbox, "authority");
    inUse = authority.issue("first", NAMES, KeyForm.EC_SEC1);
    cluster = new Cluster(sandbox).set("ring.stripe.size", "1MB");
    cluster.set("s3.access.key", READER.id()).set("s3.secret.key", READER.secret());
    cluster.set("tls.cert.file", inUse.certificate()).set("tls.key.file", inUse.key());
    cluster.set("tls.ca.file", authority.authority()).set("tls.server.name", "workers");
    cluster.newWorker().launch();
    cluster.newWorker().launch();
    coordinator = cluster.newCoordinator().launch();
    ufs = sandbox.own(new CountingS3());
    List<String> mount = new ArrayList<>(List.of("mount", "add", "--path=/data"));
    mount.add("--ufs-uri=" + ufs.ufsUri());
    ufs.mountOptions().forEach((key, value) -> mount.add("--option=" + key + "=" + value));
    cluster.run(mount.toArray(String[]::new)).succeeded();
    for (Service service : List.of(cluster.worker(0), cluster.worker(1), coordinator)) {
      Waiting.await(service + " sees both workers")
          .ignoreExceptions()
          .until(() -> web(service, "/q/metrics").matches("(?s).*workers\\S*ONLINE\\S* 2\\.0.*"));
    }
    for (Service worker : cluster.runningWorkers()) {
      Waiting.await("the mount").until(() -> signed(worker, "/data").startsWith("HTTP/1.1 200"));
    }
  }

  @Test
  void hitsAndForwardedStripesAreServedToTheSdkTheJavaClientAndTheCommands() throws IOException {
    Content content = ufs.put("model", 20 * MIB + 7);
    try (S3Client sdk =
            READER
                .sdk(secure(cluster.worker(0).endpoint()))
                .httpClientBuilder(
                    ApacheHttpClient.builder()
                        .tlsTrustManagersProvider(
                            new ClientTls(authority.authority(), null)::trustManagers))
                .build();
        CacheClient java = builder().tls(authority.authority(), null).connect()) {
      // A first handshake on a busy machine may be taken for silence, and be read round.
      Waiting.await("a pass that costs the UFS nothing")
          .untilAsserted(
              () -> {
                ufs.resetCounts();
                content.assertIs(
                    sdk.getObjectAsBytes(get -> get.bucket("data").key("model")).asByteArray());
                assertThat(ufs.bytesSent()).isZero();
              });
      content.assertRange(
          5,
          70_000,
          sdk.getObjectAsBytes(get -> get.bucket("data").key("model").range("bytes=5-69999"))
              .asByteArray());
      try (InputStream in = java.read("/data/model")) {
        content.assertIs(in.readAllBytes());
      }
    }
    Path copy = sandbox.folder("copy").resolve("model");
    cluster.run("fs", "cp", "/data/model", copy.toString()).succeeded();
    content.assertIs(Files.readAllBytes(copy));
    assertThat(web(cluster.worker(0), "/q/metrics"))
        .containsPattern("ringcache_read_bytes_total\\S*\"peer\"\\S* [1-9]");
  }

  @Test
  void controlCallsUseIt() {
    assertThat(cluster.run("info", "ring", "--format=JSON").succeeded().out())
        .containsPattern("\"cachedBytes\" : \\d")
        .doesNotContain("\"cachedBytes\" : null");
  }

  @Test
  void noPortServesPlainHttp() {
    Http.Reply plain = READER.get(cluster.worker(0).uri("/data"));
    assertThat(plain.status()).isEqualTo(400);
    assertThat(plain.text()).contains("https://");
    assertThat(cluster.worker(0).isUp("live")).isFalse();
    assertThat(coordinator.isUp("live")).isFalse();
  }

  @Test
  void aClientChecksTheAuthorityAndTheName() {
    Path other = new Certificates(sandbox, "other").authority();
    assertThatThrownBy(() -> builder().tls(other, null).connect())
        .hasMessageContaining("certificate is not trusted");
    assertThatThrownBy(() -> builder().tls(authority.authority(), "another-name").connect())
        .hasMessageContaining("certificate is not trusted")
        .hasMessageContaining("another-name");
    assertThatThrownBy(() -> builder().connect()).hasMessageContaining("https://");
    assertThat(cluster.worker(0).process().log()).doesNotContain("ERROR");
  }

  @Test
  void aRenewedCertificateIsTakenUpOnceItsKeyIsThere() throws IOException {
    Issued renewed = authority.issue("renewed", NAMES, KeyForm.RSA_PKCS1);
    Service worker = cluster.worker(0);

    Files.copy(renewed.certificate(), inUse.certificate(), REPLACE_EXISTING);
    Waiting.await("a warning").until(() -> worker.process().log().contains("stays in use"));
    assertThat(subjectAt(worker.endpoint())).isEqualTo("CN=first");

    Files.copy(renewed.key(), inUse.key(), REPLACE_EXISTING);
    for (URI port : List.of(worker.endpoint(), worker.webEndpoint(), coordinator.webEndpoint())) {
      Waiting.await(port + " has it").until(() -> subjectAt(port).equals("CN=renewed"));
    }
  }

  @Test
  void anotherCertificatesKeyStopsTheStart() {
    Issued stray = authority.issue("stray", NAMES, KeyForm.RSA_PKCS8);

    Child.Exit exit =
        cluster.newCoordinator().set("tls.key.file", stray.key()).launch().process().awaitExit();

    assertThat(exit.status()).isOne();
    assertThat(exit.err()).contains("does not hold the certificate's private key").hasLineCount(1);
  }

  /** This cluster stands in for an S3 server with a private authority. */
  @Test
  void aMountCanNameItsUfssAuthority() {
    Content content = ufs.put("behind", 3 * MIB);
    Cluster front = new Cluster(sandbox, cluster.etcd(), "front").start(1);
    Map<String, String> options = new HashMap<>();
    options.put("s3a.accessKeyId", READER.id());
    options.put("s3a.secretKey", READER.secret());
    options.put("ringcache.underfs.s3.endpoint", secure(cluster.worker(1).endpoint()).toString());
    options.put(
        "ringcache.underfs.s3.ca.file", new Certificates(sandbox, "wrong").authority().toString());
    assertThatThrownBy(() -> front.mount("data", "s3://data", options))
        .hasMessageContaining("Cannot read s3://data");

    options.put("ringcache.underfs.s3.ca.file", authority.authority().toString());
    front.mount("data", "s3://data", options);

    content.assertIs(front.worker(0).get("/data/behind").body());
    front.worker(0).process().stop();
  }

  private static CacheClient.Builder builder() {
    return CacheClient.builder(cluster.worker(0).endpoint().getAuthority())
        .keys(READER.id(), READER.secret());
  }

  private static URI secure(URI plain) {
    return URI.create("https://" + plain.getAuthority());
  }

  private static String signed(Service worker, String path) throws IOException {
    return exchange(worker.endpoint(), READER.rawGet(worker.uri(path)));
  }

  private static String web(Service service, String path) throws IOException {
    return exchange(service.webEndpoint(), Http.rawGet(path, "Connection: close"));
  }

  private static String exchange(URI port, String request) throws IOException {
    try (SSLSocket socket = connect(port)) {
      socket.getOutputStream().write(request.getBytes(ISO_8859_1));
      return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }
  }

  private static String subjectAt(URI port) throws IOException {
    try (SSLSocket socket = connect(port)) {
      return socket.getSession().getPeerPrincipal().getName();
    }
  }

  private static SSLSocket connect(URI port) throws IOException {
    var socket =
        authority.trusting().getSocketFactory().createSocket(port.getHost(), port.getPort());
    socket.setSoTimeout((int) Waiting.USUAL_LIMIT.toMillis());
    return (SSLSocket) socket;
  }
}
