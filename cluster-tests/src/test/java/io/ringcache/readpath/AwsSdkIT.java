package io.ringcache.readpath;

import static io.ringcache.readpath.Reads.MIB;
import static io.ringcache.readpath.Reads.UFS_BYTES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.Relay;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import io.ringcache.ufs.S3Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** The AWS SDK for Java reads one tree from a directory mount and from a real S3 server. */
class AwsSdkIT {
  private static final Map<String, Content> TREE =
      new TreeMap<>(Comparator.comparing(key -> key.getBytes(UTF_8), Arrays::compareUnsigned));
  private static final List<S3Client> CLIENTS = new ArrayList<>();

  @RegisterExtension static final Sandbox sandbox = new Sandbox();
  private static Cluster cluster;
  private static Path folder;
  private static S3Server server;
  private static Relay relay;

  @BeforeAll
  static void startCluster() throws Exception {
    TREE.put("empty", new Content(0, 0));
    TREE.put("large.bin", new Content(1, 13L * MIB + 1));
    for (String key :
        List.of(
            "a.b/c", "a/b", "a/c/d", "a0", "odd/a b+c%20.txt", "odd/x?y#z=&<>", "odd/größe 数")) {
      TREE.put(key, new Content(TREE.size(), 1000L * TREE.size()));
    }
    cluster = new Cluster(sandbox).set("ring.stripe.size", "4MB").start(3);
    folder = cluster.mountFolder("files");
    server = sandbox.own(S3Server.inMemory(sandbox.folder("s3")));
    server.createBucket("origin");
    for (Map.Entry<String, Content> entry : TREE.entrySet()) {
      Content content = entry.getValue();
      content.writeTo(folder.resolve(entry.getKey()));
      server.put("origin", "tree/" + entry.getKey(), content.bytes(0, (int) content.size()));
    }
    server.put("origin", "not-mounted", new byte[1]);
    relay = sandbox.own(new Relay(server.endpoint()));
    Map<String, String> options = new HashMap<>(server.mountOptions());
    options.put("ringcache.underfs.s3.endpoint", relay.endpoint().toString());
    cluster.mount("bucket", "s3://origin/tree", options);
    for (Service worker : cluster.runningWorkers()) {
      CLIENTS.add(
          sandbox.own(
              S3Client.builder()
                  .endpointOverride(worker.endpoint())
                  .region(Region.US_EAST_1)
                  .forcePathStyle(true)
                  .credentialsProvider(
                      StaticCredentialsProvider.create(AwsBasicCredentials.create("any", "any")))
                  .build()));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"files", "bucket"})
  void everyWorkerServesTheTreeAndASecondPassIsFree(String bucket) {
    // Files are not cached until they are two seconds old.
    Waiting.await("a pass that costs the UFS nothing")
        .untilAsserted(
            () -> {
              long before = cluster.sum(UFS_BYTES);
              readTree(CLIENTS.getFirst(), bucket);
              assertThat(cluster.sum(UFS_BYTES)).isEqualTo(before);
            });
    long sentByServer = relay.bytesFromTarget();
    CLIENTS.forEach(client -> readTree(client, bucket));
    assertThat(relay.bytesFromTarget()).isEqualTo(sentByServer);
  }

  private static void readTree(S3Client client, String bucket) {
    TREE.forEach(
        (key, content) ->
            content.assertIs(
                client.getObjectAsBytes(get -> get.bucket(bucket).key(key)).asByteArray()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"files", "bucket"})
  void listingsArePagedInByteOrderAndAgreeWithHead(String bucket) {
    List<S3Object> listed =
        CLIENTS
            .getFirst()
            .listObjectsV2Paginator(
                list -> list.bucket(bucket).maxKeys(2).encodingType(EncodingType.URL))
            .contents()
            .stream()
            .toList();
    assertThat(listed).extracting(S3Object::key).containsExactlyElementsOf(TREE.keySet());
    for (S3Object object : listed) {
      var head = CLIENTS.getLast().headObject(ask -> ask.bucket(bucket).key(object.key()));
      assertThat(object.eTag()).isEqualTo(head.eTag());
      assertThat(object.size())
          .isEqualTo(head.contentLength())
          .isEqualTo(TREE.get(object.key()).size());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"files", "bucket"})
  void listingsTakeAPrefixADelimiterAndAStart(String bucket) {
    S3Client client = CLIENTS.getFirst();
    var level = client.listObjectsV2(list -> list.bucket(bucket).prefix("a").delimiter("/"));
    assertThat(level.commonPrefixes())
        .extracting(CommonPrefix::prefix)
        .containsExactly("a.b/", "a/");
    assertThat(level.contents()).extracting(S3Object::key).containsExactly("a0");
    var rest = client.listObjectsV2(list -> list.bucket(bucket).prefix("a/").startAfter("a/b"));
    assertThat(rest.contents()).extracting(S3Object::key).containsExactly("a/c/d");
  }

  @Test
  void aListingShowsTheCurrentNames() throws Exception {
    S3Client client = CLIENTS.getFirst();
    assertThat(client.listObjectsV2(list -> list.bucket("files").prefix("new")).contents())
        .isEmpty();
    Path added = Files.writeString(folder.resolve("new"), "new");
    try {
      assertThat(client.listObjectsV2(list -> list.bucket("files").prefix("new")).contents())
          .hasSize(1);
    } finally {
      Files.delete(added);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"files", "bucket"})
  void errorsBecomeTheSdksOwn(String bucket) {
    S3Client client = CLIENTS.getFirst();
    assertThatExceptionOfType(NoSuchKeyException.class)
        .isThrownBy(() -> client.getObjectAsBytes(get -> get.bucket(bucket).key("absent")));
    assertThatExceptionOfType(NoSuchBucketException.class)
        .isThrownBy(() -> client.listObjectsV2(list -> list.bucket("absent")));
    assertThatExceptionOfType(S3Exception.class)
        .isThrownBy(
            () -> client.getObjectAsBytes(get -> get.bucket(bucket).key("a0").ifMatch("\"other\"")))
        .matches(error -> error.statusCode() == 412);
  }
}
