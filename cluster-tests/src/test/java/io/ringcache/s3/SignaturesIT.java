package io.ringcache.s3;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.client.CacheClient;
import io.ringcache.client.Entry;
import io.ringcache.harness.Child;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Http;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3Configuration;
import software.amazon.awssdk.services.s3.model.Bucket;
import software.amazon.awssdk.services.s3.presigner.S3Presigner;

/** A cluster that requires signatures, from a file of keys. */
class SignaturesIT {
  private static final String CONTENT = "the private content";
  private static final Signed ADMIN = new Signed("admin", "admin-secret");
  private static final Signed TEAM = new Signed("team", "team/secret+#");
  private static final String KEYS =
      "# Who may read\r\nadmin admin-secret *\nteam  team/secret+#  /team, later\n";

  @RegisterExtension static final Sandbox sandbox = new Sandbox();
  private static Cluster cluster;
  private static Service worker;
  private static Path keysFile;

  @BeforeAll
  static void startCluster() throws IOException {
    keysFile = Files.writeString(sandbox.folder("keys").resolve("s3"), KEYS);
    cluster = new Cluster(sandbox).set("s3.keys.file", keysFile).set("s3.domains", "localhost");
    worker = cluster.start(1).worker(0);
    for (String mount : List.of("payroll", "team")) {
      Files.writeString(cluster.mountFolder(mount).resolve("salaries"), CONTENT);
      Waiting.await(mount).until(() -> ADMIN.get(at("/" + mount + "/salaries")).status() == 200);
    }
  }

  private static URI at(String target) {
    return URI.create(worker.endpoint() + target);
  }

  @Test
  void withoutASignatureNoPortGivesAByteOrAName() {
    for (String target :
        List.of(
            "/",
            "/payroll",
            "/nothing",
            "/payroll?list-type=2",
            "/payroll?location",
            "/payroll/salaries",
            "/payroll/nothing",
            "/_ringcache/cluster",
            "/_ringcache/mounts",
            "/_ringcache/cached/payroll/salaries")) {
      assertRefused(Http.get(at(target)), 403, "AccessDenied");
      assertThat(Http.call("HEAD", at(target)).status()).isEqualTo(403);
      assertRefused(Http.get(at(target), "X-Ringcache-Proof", "a guess"), 403, "AccessDenied");
    }
    Service coordinator = cluster.newCoordinator().start();
    for (Service service : List.of(worker, coordinator)) {
      for (String open : List.of("/q/metrics", "/q/health", "/q/health/ready")) {
        Http.Reply reply = Http.get(service.webEndpoint().resolve(open));
        assertThat(reply.status()).isEqualTo(200);
        assertThat(reply.text()).doesNotContain("payroll", "salaries");
      }
      for (String other : List.of("/", "/api/v1/mounts", "/api/v1/jobs", "/payroll/salaries")) {
        assertThat(Http.get(service.webEndpoint().resolve(other)).text())
            .as("%s of %s", other, service)
            .doesNotContain("payroll", CONTENT);
      }
    }
  }

  @Test
  void wrongExpiredAndAlteredSignaturesGetS3sCodes() {
    URI object = at("/payroll/salaries");
    assertRefused(new Signed("nobody", "secret").get(object), 403, "InvalidAccessKeyId");
    assertRefused(new Signed("admin", "wrong").get(object), 403, "SignatureDoesNotMatch");
    String[] old = ADMIN.headers("GET", object, Instant.now().minus(Duration.ofMinutes(16)));
    assertRefused(Http.get(object, old), 403, "RequestTimeTooSkewed");

    String url = presigned(Duration.ofHours(1));
    assertThat(Http.get(URI.create(url)).text()).isEqualTo(CONTENT);
    for (String altered :
        List.of(
            url.replace("/team/", "/payroll/"),
            url.replace("Expires=3600", "Expires=7200"),
            url + "&response-content-type=text%2Fhtml")) {
      assertRefused(Http.get(URI.create(altered)), 403, "SignatureDoesNotMatch");
    }
    URI brief = URI.create(presigned(Duration.ofSeconds(1)));
    Waiting.await("expiry").until(() -> Http.get(brief).text().contains("Request has expired"));
  }

  @Test
  void aKeySeesOnlyItsMounts() throws IOException {
    assertThat(TEAM.get(at("/team/salaries")).text()).isEqualTo(CONTENT);
    for (String target :
        List.of(
            "/payroll", "/payroll/salaries", "/nothing/a", "/_ringcache/cached/payroll/salaries")) {
      assertRefused(TEAM.get(at(target)), 403, "AccessDenied");
    }
    assertRefused(TEAM.get(at("/team/%2E%2E/payroll/salaries")), 404, "NoSuchKey");
    try (S3Client sdk = TEAM.sdk(worker.endpoint()).build();
        CacheClient java =
            CacheClient.builder(worker.endpoint().toString())
                .keys(TEAM.id(), TEAM.secret())
                .connect()) {
      assertThat(sdk.listBuckets().buckets()).extracting(Bucket::name).containsExactly("team");
      assertThat(sdk.headBucket(head -> head.bucket("team")).bucketRegion()).isEqualTo("us-east-1");
      assertThat(java.list("/").map(Entry::path)).containsExactly("/team/");
    }
  }

  @Test
  void keysChangeWithoutARestartAndABadLineKeepsNoKeyAlive() throws IOException {
    URI object = at("/team/salaries");
    Signed guest = new Signed("guest", "guest-secret");
    Files.writeString(keysFile, KEYS + "guest guest-secret team\n");
    Waiting.await("the new key").until(() -> guest.get(object).status() == 200);

    Files.writeString(keysFile, KEYS + "forgot-the-mounts hush-hush\n");
    Waiting.await("the revocation").until(() -> guest.get(object).status() == 403);

    assertThat(TEAM.get(object).status()).isEqualTo(200);
    assertThat(worker.process().log()).contains("line 4").doesNotContain("hush-hush");
    Child.Exit another = cluster.newWorker().launch().process().awaitExit();
    assertThat(another.status()).isOne();
    assertThat(another.err()).contains("line 4").doesNotContain("hush-hush");
    Files.writeString(keysFile, KEYS);
  }

  @Test
  void aHostNameCanNameTheBucket() throws IOException {
    assertThat(virtual("team.localhost", "/salaries")).endsWith(CONTENT);
    assertThat(virtual("Team.LocalHost", "/?list-type=2")).contains("<Key>salaries</Key>");
    assertThat(virtual("localhost", "/team/salaries")).endsWith(CONTENT);
    assertThat(virtual("team.localhost", "/_ringcache/ping")).contains("NoSuchKey");
    assertThat(virtual("later.localhost", "/team/salaries")).contains("NoSuchBucket");
    assertThat(virtual("payroll.localhost", "/salaries")).contains("AccessDenied");
  }

  @Test
  void anObjectHasOnePart() {
    Http.Reply first = TEAM.get(at("/team/salaries?partNumber=1"));
    assertThat(first.status()).isEqualTo(206);
    assertThat(first.text()).isEqualTo(CONTENT);
    assertThat(TEAM.call("HEAD", at("/team/salaries?partNumber=1")).header("Content-Range"))
        .isEqualTo("bytes 0-18/19");
    assertRefused(TEAM.get(at("/team/salaries?partNumber=2")), 416, "InvalidPartNumber");
    assertRefused(TEAM.get(at("/team/salaries?partNumber=0")), 400, "InvalidArgument");
    assertRefused(TEAM.get(at("/team/nothing?partNumber=2")), 404, "NoSuchKey");
    assertRefused(
        TEAM.get(at("/team/salaries?partNumber=1"), "Range", "bytes=0-1"), 400, "InvalidRequest");
  }

  /** The name goes in the header alone; the socket is always the worker's. */
  private static String virtual(String host, String target) throws IOException {
    URI uri = URI.create("http://" + host + ":" + worker.endpoint().getPort() + target);
    return Http.raw(worker.endpoint(), TEAM.rawGet(uri));
  }

  private static String presigned(Duration lifetime) {
    try (S3Presigner presigner =
        S3Presigner.builder()
            .endpointOverride(worker.endpoint())
            .region(Region.EU_WEST_1)
            .serviceConfiguration(S3Configuration.builder().pathStyleAccessEnabled(true).build())
            .credentialsProvider(ADMIN.credentials())
            .build()) {
      return presigner
          .presignGetObject(
              url ->
                  url.signatureDuration(lifetime)
                      .getObjectRequest(get -> get.bucket("team").key("salaries")))
          .url()
          .toString();
    }
  }

  private static void assertRefused(Http.Reply reply, int status, String code) {
    assertThat(reply.text())
        .as("%s", reply.response().uri())
        .contains("<Code>" + code + "</Code>")
        .doesNotContain(CONTENT, "<Key>", "<Name>");
    assertThat(reply.status()).isEqualTo(status);
  }
}
