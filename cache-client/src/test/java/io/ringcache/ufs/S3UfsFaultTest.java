package io.ringcache.ufs;

import static io.ringcache.ufs.ScriptedHttpServer.answer;
import static io.ringcache.ufs.ScriptedHttpServer.thenCut;
import static io.ringcache.ufs.UfsContract.ALL;
import static io.ringcache.ufs.UfsContract.assertFails;
import static io.ringcache.ufs.UfsContract.listAll;
import static io.ringcache.ufs.UfsContract.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.object.ByteRange;
import io.ringcache.object.ListQuery;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.ufs.S3Clients.Patience;
import io.ringcache.ufs.ScriptedHttpServer.Answer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.net.ServerSocketFactory;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

@Timeout(60)
class S3UfsFaultTest {
  private static final Patience BRIEF =
      new Patience(
          Duration.ofSeconds(5),
          Duration.ofSeconds(1),
          Duration.ofSeconds(20),
          3,
          Duration.ofMillis(1));
  private static final String ETAG = "ETag: \"v1\"";
  private static final ObjectInfo V1 = new ObjectInfo(10, "v1", Instant.EPOCH, Map.of(), true);
  private static final ByteRange MIDDLE = new ByteRange(2, 6);
  private static final String MIDDLE_RANGE = "Content-Range: bytes 2-5/10";
  private static final Answer GOOD = answer(206, "2345", ETAG, MIDDLE_RANGE);
  private static final Answer HEAD = answer(200, "", ETAG, "Content-Length: 10");

  private ScriptedHttpServer server;
  private Ufs ufs;

  @BeforeEach
  void start() throws IOException {
    server = new ScriptedHttpServer(ServerSocketFactory.getDefault());
    ufs = connect("http://127.0.0.1:" + server.port(), "p/");
  }

  @AfterEach
  void stop() throws IOException {
    ufs.close();
    server.close();
  }

  private static Ufs connect(String endpoint, String prefix) {
    var keys = StaticCredentialsProvider.create(AwsBasicCredentials.create("access", "secret"));
    return new S3Ufs(
        new S3Source(URI.create(endpoint), null, true, "bucket", prefix, keys, null), BRIEF);
  }

  private static Answer error(int status, String code) {
    return answer(status, "<Error><Code>" + code + "</Code></Error>");
  }

  @Test
  void aPinnedReadIsOneConditionalRequestWithoutChecksums() throws IOException {
    server.script(GOOD);
    ufs.open("k", MIDDLE, V1).close();
    assertThat(server.requests()).hasSize(1);
    assertThat(server.requests().getFirst())
        .contains("GET /bucket/p/k HTTP/1.1", "Range: bytes=2-5", "If-Match: \"v1\"")
        .noneMatch(line -> line.matches("(?i)(x-amz-te|x-amz-checksum|accept-encoding).*"));
  }

  /** The SDK escapes the second of two slashes, which a server decodes to the same key. */
  @ParameterizedTest
  @CsvSource({
    "a//b, a/%2Fb",
    "/a, %2Fa",
    "a/../b, a/../b",
    "./a/., ./a/.",
    "a+b c, a%2Bb%20c",
    "%2e%2e/a, %252e%252e/a",
    "é?#;, %C3%A9%3F%23%3B"
  })
  void keysReachTheServerUnchanged(String key, String sent) throws IOException {
    server.script(HEAD);
    ufs.stat(key);
    try (Ufs withoutPrefix = connect("http://127.0.0.1:" + server.port(), "")) {
      withoutPrefix.stat(key);
    }
    assertThat(server.requests())
        .map(List::getFirst)
        .containsExactly(
            "HEAD /bucket/p/" + sent + " HTTP/1.1", "HEAD /bucket/" + sent + " HTTP/1.1");
  }

  @Test
  void aKeyThatClimbsOutIsNeverSent() {
    for (String key : List.of("..", "../x", "a/../../x", "a//../../x", "./../x", "..\\x")) {
      assertFails(Reason.INVALID, () -> ufs.stat(key));
      assertFails(Reason.INVALID, () -> ufs.open(key, ALL, null));
      assertFails(Reason.INVALID, () -> listAll(ufs, key, "", "", 1));
    }
    assertThat(server.requests()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "403, AccessDenied, DENIED, 1",
    "404, NoSuchBucket, UFS_FAILED, 1",
    "404, '', UFS_FAILED, 1",
    "404, NoSuchKey, NOT_FOUND, 1",
    "500, InternalError, UFS_FAILED, 3",
    "503, SlowDown, THROTTLED, 3"
  })
  void errorsKeepTheirMeaning(int status, String code, Reason reason, int requests) {
    server.script(error(status, code));
    assertFails(reason, () -> ufs.open("k", ALL, null));
    assertThat(server.requests()).hasSize(requests);
    server.script(answer(status, ""), status == 404 ? error(status, code) : answer(status, ""));
    assertFails(reason, () -> ufs.stat("k"));
  }

  @Test
  void aPassingFailureIsRetried() throws IOException {
    server.script(error(503, "SlowDown"), thenCut(out -> {}), GOOD);
    assertThat(read(ufs, "k", MIDDLE)).asString(UTF_8).isEqualTo("2345");
  }

  @Test
  void silenceAndAClosedPortAreFailures() throws IOException {
    server.script(out -> {});
    assertFails(Reason.UFS_FAILED, () -> ufs.stat("k"));
    server.close();
    assertFails(Reason.UFS_FAILED, () -> ufs.stat("k"));
  }

  @Test
  void anAnswerOtherThanTheOneAskedForIsAFailure() {
    for (Answer wrong :
        List.of(
            answer(200, "0123456789", ETAG),
            answer(206, "2345", ETAG),
            answer(206, "3456", ETAG, "Content-Range: bytes 3-6/10"),
            answer(206, "23", ETAG, "Content-Range: bytes 2-3/10"),
            answer(206, "23", ETAG, MIDDLE_RANGE),
            answer(206, "2345", ETAG, "Content-Range: bytes 2-5/*"),
            answer(206, "2345", MIDDLE_RANGE),
            answer(206, "2345", "ETag: W/\"v1\"", MIDDLE_RANGE),
            answer(
                206,
                "5\r\n23456\r\n0\r\n\r\n",
                ETAG,
                MIDDLE_RANGE,
                "Transfer-Encoding: chunked"))) {
      server.script(wrong);
      assertFails(Reason.UFS_FAILED, () -> read(ufs, "k", MIDDLE));
    }
  }

  @Test
  void aServerThatIgnoresTheConditionIsFoundOut() {
    server.script(answer(206, "2345", "ETag: \"v2\"", MIDDLE_RANGE));
    assertFails(Reason.CHANGED, () -> ufs.open("k", MIDDLE, V1));
    server.script(answer(206, "2345", ETAG, "Content-Range: bytes 2-5/11"));
    assertFails(Reason.CHANGED, () -> ufs.open("k", MIDDLE, V1));
  }

  @Test
  void aBodyThatEndsEarlyOrStallsIsAFailure() {
    Answer half = answer(206, "23", ETAG, MIDDLE_RANGE, "Content-Length: 4");
    Answer chunked =
        answer(206, "2\r\n23\r\n0\r\n\r\n", ETAG, MIDDLE_RANGE, "Transfer-Encoding: chunked");
    for (Answer wrong : List.of(thenCut(half), half, chunked)) {
      server.script(wrong);
      assertFails(Reason.UFS_FAILED, () -> read(ufs, "k", MIDDLE));
    }
  }

  @Test
  void anUnsatisfiableRangeIsFollowedByAStat() throws IOException {
    server.script(error(416, "InvalidRange"), HEAD);
    try (UfsStream stream = ufs.open("k", new ByteRange(10, 20), V1)) {
      assertThat(stream.range().isEmpty()).isTrue();
      assertThat(stream.info().size()).isEqualTo(10);
    }
  }

  @Test
  void finishedStreamsShareAConnection() throws IOException {
    server.script(GOOD);
    for (int i = 0; i < 5; i++) {
      read(ufs, "k", MIDDLE);
    }
    assertThat(server.connections()).isEqualTo(1);
  }

  @Test
  void hundredsOfStreamsStayOpenAndNoneIsDrained() throws IOException {
    long size = 1L << 40;
    String range = "Content-Range: bytes 0-" + (size - 1) + "/" + size;
    server.script(answer(206, "the rest never comes", ETAG, range, "Content-Length: " + size));
    List<UfsStream> streams = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      streams.add(ufs.open("k", ALL, null));
    }
    // Draining would wait for the time limit on each of them, and so outlast the test's own.
    streams.forEach(UfsStream::close);
    assertThat(server.connections()).isEqualTo(200);
  }

  @Test
  void unsafeHeadersAreLeftOut() throws IOException {
    server.script(
        answer(
            200,
            "",
            ETAG,
            "x-amz-meta-good: café",
            "x-amz-meta-split: a\rSet-Cookie: b",
            "x-amz-meta-nul: a\0b",
            "Set-Cookie: c"));
    assertThat(ufs.stat("k").headers())
        .containsEntry("x-amz-meta-good", "café")
        .doesNotContainKey("set-cookie")
        .allSatisfy((name, value) -> assertThat(value).doesNotContainPattern("\\p{Cntrl}"));
  }

  @Test
  void aListingIsKeptInsideThePrefixAndCannotEndSilently() throws IOException {
    String page =
        "<ListBucketResult><EncodingType>url</EncodingType><IsTruncated>%s</IsTruncated>"
            + "<Contents><Key>other</Key></Contents><Contents><Key>p/</Key></Contents>"
            + "<Contents><Key>p/a+b%%2B</Key></Contents></ListBucketResult>";
    server.script(answer(200, page.formatted(false)));
    assertThat(listAll(ufs, "", "", "", 10)).containsExactly("a b+");
    for (String body : List.of(page.formatted(true), "<html></html>", "", "<ListBucketRes")) {
      server.script(answer(200, body));
      assertFails(Reason.UFS_FAILED, () -> listAll(ufs, "", "", "", 10));
    }
  }

  @Test
  void aCommonPrefixThatFillsThePageAgainIsSteppedOver() throws IOException {
    server.script(
        answer(
            200,
            "<ListBucketResult><IsTruncated>true</IsTruncated>"
                + "<CommonPrefixes><Prefix>p/da</Prefix></CommonPrefixes>"
                + "<NextContinuationToken>again</NextContinuationToken></ListBucketResult>"),
        answer(
            200,
            "<ListBucketResult><IsTruncated>false</IsTruncated>"
                + "<Contents><Key>p/k</Key></Contents></ListBucketResult>"));
    assertThat(ufs.list(new ListQuery("", "a", "da", "", 1)).objects()).hasSize(1);
    assertThat(server.requests().getLast().getFirst()).contains("start-after=p%2Fda%F4%8F%BF%BF");
  }

  @Test
  void emptyPagesArePassedOver() throws IOException {
    server.script(
        answer(
            200,
            "<ListBucketResult><IsTruncated>true</IsTruncated>"
                + "<NextContinuationToken>next</NextContinuationToken></ListBucketResult>"),
        answer(
            200,
            "<ListBucketResult><IsTruncated>false</IsTruncated>"
                + "<Contents><Key>p/k</Key></Contents></ListBucketResult>"));
    assertThat(ufs.list(new ListQuery("", "", "", "", 1)).objects()).hasSize(1);
    assertThat(server.requests().getLast().getFirst()).contains("continuation-token=next");
  }

  @Test
  void httpsNeedsATrustedCertificate(@TempDir Path folder) throws Exception {
    Path store = folder.resolve("keys.p12");
    String password = "test-password";
    List<String> keytool =
        new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool"));
    keytool.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=test"));
    keytool.addAll(List.of("-ext", "san=ip:127.0.0.1", "-keystore", store.toString()));
    keytool.addAll(List.of("-storepass", password));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance("PKCS12");
    try (InputStream in = Files.newInputStream(store)) {
      keys.load(in, password.toCharArray());
    }
    KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
    managers.init(keys, password.toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(managers.getKeyManagers(), null, null);

    Properties before = (Properties) System.getProperties().clone();
    try (var secure = new ScriptedHttpServer(tls.getServerSocketFactory())) {
      secure.script(GOOD);
      try (Ufs untrusting = connect("https://127.0.0.1:" + secure.port(), "")) {
        assertFails(Reason.UFS_FAILED, () -> read(untrusting, "k", MIDDLE));
      }
      System.setProperty("javax.net.ssl.trustStore", store.toString());
      System.setProperty("javax.net.ssl.trustStorePassword", password);
      try (Ufs trusting = connect("https://127.0.0.1:" + secure.port(), "")) {
        assertThat(read(trusting, "k", MIDDLE)).asString(UTF_8).isEqualTo("2345");
      }
    } finally {
      System.setProperties(before);
    }
  }
}
