package io.ringcache.dataport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.ringcache.config.Key;
import io.ringcache.config.Keys;
import io.ringcache.http.HeadReader;
import io.ringcache.http.MalformedHttpException;
import io.ringcache.http.UriPaths;
import io.ringcache.membership.ClusterView;
import io.ringcache.membership.Worker;
import io.ringcache.membership.WorkerIds;
import io.ringcache.membership.WorkerStatus;
import io.ringcache.mount.MountSpec;
import io.ringcache.mount.MountTable;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.RangeSpec;
import io.ringcache.peer.PeerProtocol;
import io.ringcache.ring.Provider;
import io.ringcache.ring.RingSettings;
import io.ringcache.s3.BucketOperations;
import io.ringcache.s3.ObjectRequests;
import io.ringcache.s3.Preconditions;
import io.ringcache.s3.Query;
import io.ringcache.s3.Refusal;
import io.ringcache.sigv4.AccessKey;
import io.ringcache.sigv4.Signer;
import io.ringcache.sigv4.Verifier;
import io.ringcache.trust.ClusterSecret;
import io.ringcache.ufs.MemoryUfs;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** Each parser takes damaged input, or refuses it in the way that its callers expect. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ParserFuzzTest {
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 10_000);
  private static final long SEED = Long.getLong("fuzz.seed", 1);
  private static final String ID = "7d0c1f4e-52b9-4c6a-9a55-0e1b6f3d2a88";

  /** For a parser that refuses nothing. */
  private static final class Never extends Exception {
    private static final long serialVersionUID = 1;
  }

  @Test
  void headsAndPaths() {
    fuzz(
        MalformedHttpException.class,
        text -> {
          HeadReader head = new HeadReader();
          if (head.read(Unpooled.copiedBuffer(text, ISO_8859_1))) {
            head.forEach((name, value) -> assertThat(name + value).doesNotContain("\r", "\n"));
            UriPaths.decode(head.secondWord());
            PeerProtocol.readPin(head);
          }
        },
        "GET /a/b%20c HTTP/1.1\r\nHost: h\r\nX-Ringcache-Size: 5\r\nIf-Match: \"e\"\r\n\r\n");
  }

  @Test
  void rangesAndConditions() {
    var object = new ObjectInfo(100, "e", Instant.EPOCH, Map.of(), true);
    fuzz(
        Never.class,
        text -> {
          RangeSpec range = RangeSpec.parse(text);
          assertThat(range == null || range.resolve(100).end() <= 100).isTrue();
          new Preconditions(text, null, text, null).evaluate(object);
          new Preconditions(null, text, null, text).evaluate(object);
        },
        "bytes=0-99",
        "bytes=-5",
        "W/\"a\", \"e\"",
        "Thu, 01 Jan 1970 00:00:00 GMT");
  }

  @Test
  void queriesAndTokens() {
    MemoryUfs ufs = new MemoryUfs();
    ufs.put("a/b", new byte[1]);
    MountTable mounts = new MountTable(spec -> ufs);
    mounts.replace(List.of(new MountSpec("data", "s3://bucket", Map.of(), false)));
    fuzz(
        Refusal.class,
        text -> {
          Query query = Query.parse(text);
          for (String bucket : List.of("", "data")) {
            assertThat(BucketOperations.handle("GET", bucket, query, mounts, name -> true).status())
                .isIn(200, 400, 501);
          }
          ObjectRequests.partNumber(query);
          assertThat(ObjectRequests.checkRead("GET", query).toString()).doesNotContain("\r", "\n");
        },
        "list-type=2&prefix=a%2F&delimiter=/&max-keys=5&continuation-token=MTph&encoding-type=url",
        "marker=a&max-buckets=1&partNumber=1&response-content-type=text/plain");
  }

  @Test
  void signatures() {
    AccessKey key = new AccessKey("id", "secret");
    Verifier verifier = new Verifier(List.of(key));
    var signed = new Signer(key).sign("GET", "/a", "", "h", Instant.EPOCH);
    fuzz(
        Never.class,
        text -> {
          String[] parts = (text + "||").split("\\|", -1);
          var headers = Map.of("authorization", parts[0], "x-amz-date", parts[1], "host", "h");
          verifier.verify("GET", "/a", "", headers::get, Instant.EPOCH);
          verifier.verify("GET", "/a", text, Map.of("host", "h")::get, Instant.EPOCH);
        },
        signed.get("Authorization") + "|19700101T000000Z",
        "X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Date=19700101T000000Z&X-Amz-Expires=60"
            + "&X-Amz-Credential=id/19700101/r/s3/aws4_request&X-Amz-SignedHeaders=host"
            + "&X-Amz-Signature=00");
  }

  @Test
  void keyFiles() {
    fuzz(
        Never.class,
        text ->
            assertThat(KeyRing.of(List.of(), text).problems().toString()).doesNotContain("hush"),
        "# keys\nid hush *\nother hush a,b\n");
  }

  @Test
  void mounts() {
    fuzz(
        IllegalArgumentException.class,
        text -> new MountSpec("data", text, Map.of(), false),
        "s3://bucket/prefix/",
        "file:///a%20b");
    fuzz(
        IllegalArgumentException.class,
        text -> new MountSpec("data", "s3://b", Map.of("fs.s3a.endpoint", text), false),
        "https://[::1]:9000/path/");
    fuzz(IllegalArgumentException.class, MountSpec::nameOf, "/data.1/");
    ClusterSecret secret = ClusterSecret.of("a secret for the tests");
    var keys = Map.of("s3a.accessKeyId", "a", "s3a.secretKey", "b");
    fuzz(
        IllegalArgumentException.class,
        text -> MountSpec.decode(text.getBytes(UTF_8), secret),
        new String(new MountSpec("data", "s3://b", keys, false).encode(secret), UTF_8),
        new String(new MountSpec("data", "/folder", Map.of(), true).encode(secret), UTF_8));
  }

  @Test
  void ringsAndIdentities() {
    var worker = new Worker(UUID.fromString(ID), "h", 1, 2, 1 << 30, WorkerStatus.ONLINE);
    var settings = new RingSettings(true, 2, Provider.CAPACITY, 1L << 30, 1 << 20, 1 << 16);
    fuzz(
        IllegalArgumentException.class,
        text -> ClusterView.fromAnnouncement(text.getBytes(UTF_8)).owner(1, 0),
        new String(ClusterView.of(settings, List.of(worker)).toAnnouncement(), UTF_8));
    fuzz(IllegalArgumentException.class, WorkerIds::parse, ID);
  }

  @Test
  void propertiesValues() {
    for (Key<?> key :
        List.of(
            Keys.METADATA_TTL,
            Keys.PAGE_STORE_SIZES,
            Keys.PAGE_STORE_DIRS,
            Keys.S3_DOMAINS,
            Keys.RING_TOKENS,
            Keys.CLUSTER_NAME)) {
      fuzz(
          IllegalArgumentException.class,
          text -> assertThat(key.parser().apply(text)).isNotNull(),
          key.defaultText().isEmpty() ? "cache.example,[::1]" : key.defaultText());
    }
  }

  private static void fuzz(
      Class<? extends Exception> refusal, ThrowingConsumer<String> parser, String... samples) {
    Mutants mutants = new Mutants(SEED);
    int taken = 0;
    for (int round = 0; round < ROUNDS; round++) {
      String text = mutants.of(List.of(samples));
      try {
        parser.accept(text);
        taken++;
      } catch (Throwable thrown) {
        if (!refusal.isInstance(thrown)) {
          String start = text.substring(0, Math.min(300, text.length()));
          throw new AssertionError("seed %d, round %d: %s".formatted(SEED, round, start), thrown);
        }
      }
    }
    assertThat(taken).as("inputs that got all the way through").isPositive();
  }
}
