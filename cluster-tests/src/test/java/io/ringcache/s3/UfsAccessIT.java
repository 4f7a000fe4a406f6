package io.ringcache.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.ringcache.admin.ClusterAdmin;
import io.ringcache.config.Settings;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Fault;
import io.ringcache.harness.Http;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import io.ringcache.mount.MountSpec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A UFS that throttles, revokes access, or wants fresh credentials. */
class UfsAccessIT {
  private static final String SECRET = "the secret of this test's cluster";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void throttlingIsRetriedAndARevocationEndsTheHits() throws InterruptedException {
    Cluster cluster = new Cluster(sandbox).set("metadata.ttl", "1s").start(2);
    CountingS3 ufs = cluster.mountCountingS3("data");
    Content content = ufs.put("a", 1000);

    ufs.inject("a", new Fault.Status(503, "SlowDown"));
    assertThat(cluster.worker(0).get("/data/a").text()).contains("<Code>SlowDown</Code>");
    assertThat(ufs.requests()).hasSize(4);

    var read = CompletableFuture.supplyAsync(() -> cluster.worker(0).get("/data/a"));
    Waiting.await("a refused try").until(() -> ufs.requests().size() > 4);
    ufs.heal("a");
    content.assertIs(read.join().body());
    assertThat(cluster.worker(1).get("/data/a").header("X-Cache")).isEqualTo("HIT");

    ufs.inject("a", new Fault.Status(403, "AccessDenied"));
    Thread.sleep(1001); // The promise is about time itself.
    assertThat(cluster.worker(0).get("/data/a").status()).isEqualTo(403);
    assertThat(cluster.worker(1).get("/data/a").status()).isEqualTo(403);
  }

  @Test
  void aRolesCredentialsAreRenewedBeforeTheyExpire() throws IOException {
    String server = startEchoingServer();
    Path token = Files.writeString(sandbox.folder("pod").resolve("token"), "first");
    Service worker =
        startWorker(
            server,
            Map.of(
                "AWS_WEB_IDENTITY_TOKEN_FILE",
                token.toString(),
                "AWS_ROLE_ARN",
                "arn:aws:iam::123456789012:role/cache",
                "AWS_ENDPOINT_URL_STS",
                server,
                "AWS_ENDPOINT_URL",
                server));
    awaitSigningWith(worker, "role-first");

    Files.writeString(token, "second");

    awaitSigningWith(worker, "role-second");
  }

  @Test
  void aRewrittenProfileIsReadAgain() throws IOException {
    Path profile = sandbox.folder("aws").resolve("keys");
    String keys = "[default]\naws_secret_access_key=secret\naws_access_key_id=";
    Files.writeString(profile, keys + "first\n");
    Service worker = startWorker(startEchoingServer(), Map.of());
    awaitSigningWith(worker, "first");

    Waiting.await("the new keys")
        .untilAsserted(
            () -> {
              // Again each time, since the SDK goes by the file's time.
              Files.writeString(profile, keys + "second\n");
              assertSignsWith(worker, "second");
            });
  }

  private Service startWorker(String ufs, Map<String, String> environment) {
    Cluster cluster = new Cluster(sandbox).set("cluster.secret", SECRET).set("metadata.ttl", 0);
    Service worker = cluster.newWorker();
    ProcessBuilder command = worker.command();
    command.environment().putAll(environment);
    worker.launch(command).awaitReady();
    Map<String, String> properties =
        Map.of(
            "ringcache.cluster.secret",
            SECRET,
            "ringcache.etcd.endpoints",
            cluster.etcd().endpoint().toString());
    try (ClusterAdmin admin = ClusterAdmin.connect(Settings.of(properties))) {
      var options = Map.of("ringcache.underfs.s3.endpoint", ufs);
      admin.mounts().replace(new MountSpec("data", "s3://bucket", options, false));
    }
    return worker;
  }

  private static void awaitSigningWith(Service worker, String accessKey) {
    Waiting.await(accessKey).untilAsserted(() -> assertSignsWith(worker, accessKey));
  }

  private static void assertSignsWith(Service worker, String accessKey) {
    Http.Reply reply = Http.call("HEAD", worker.uri("/data/a"));
    assertThat(reply.header("x-amz-meta-signature"))
        .as("%s", reply.response().headers())
        .contains("Credential=" + accessKey + "/");
  }

  /** An S3 whose objects tell how they were asked for, and an STS whose keys last two seconds. */
  private String startEchoingServer() throws IOException {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/bucket",
        exchange -> {
          String signature = exchange.getRequestHeaders().getFirst("Authorization");
          exchange.getResponseHeaders().add("x-amz-meta-signature", signature);
          exchange.getResponseHeaders().add("ETag", "\"" + signature.hashCode() + "-1\"");
          exchange.getResponseHeaders().add("Content-Length", "0");
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    server.createContext("/", UfsAccessIT::issueCredentials);
    server.start();
    sandbox.<AutoCloseable>own(() -> server.stop(0));
    return Http.loopback(server.getAddress().getPort()).toString();
  }

  private static void issueCredentials(HttpExchange exchange) throws IOException {
    String form = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    String token = form.replaceFirst(".*WebIdentityToken=(\\w+).*", "$1");
    byte[] answer =
        """
        <AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult>
        <AssumedRoleUser><Arn>arn:aws:sts::123456789012:assumed-role/cache/a</Arn></AssumedRoleUser>
        <Credentials><AccessKeyId>role-%s</AccessKeyId><SecretAccessKey>secret</SecretAccessKey>
        <SessionToken>session</SessionToken><Expiration>%s</Expiration></Credentials>
        </AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>
        """
            .formatted(token, Instant.now().plusSeconds(2))
            .getBytes(UTF_8);
    exchange.sendResponseHeaders(200, answer.length);
    exchange.getResponseBody().write(answer);
    exchange.close();
  }
}
