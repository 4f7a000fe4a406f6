package io.ringcache.ufs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.object.ListQuery;
import io.ringcache.object.ReadException.Reason;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.sync.RequestBody;

class S3UfsTest extends UfsContract {
  private static final String PREFIX = "some prefix/";
  private static S3Server server;

  private final String bucket = UUID.randomUUID().toString();
  private final Ufs ufs = new S3Ufs(server.source(bucket, PREFIX));

  @BeforeAll
  static void startServer(@TempDir Path folder) throws Exception {
    server = S3Server.inMemory(folder);
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @BeforeEach
  void createBucketWithNeighbours() {
    server.createBucket(bucket);
    server.put(bucket, "some prefix-sibling", bytes(1));
    server.put(bucket, "zzz", bytes(1));
  }

  @Override
  Ufs ufs() {
    return ufs;
  }

  @Override
  void put(String key, byte[] content) {
    server.put(bucket, PREFIX + key, content);
  }

  @Override
  void delete(String key) {
    server.delete(bucket, PREFIX + key);
  }

  @Test
  void keepsTheObjectsOwnHeadersAndLeavesItsEncodingAlone() throws IOException {
    server
        .client()
        .putObject(
            request ->
                request
                    .bucket(bucket)
                    .key(PREFIX + "k")
                    .contentType("text/csv")
                    .contentEncoding("gzip")
                    .metadata(Map.of("origin", "camera 7")),
            RequestBody.fromString("not really gzip"));
    assertThat(ufs.stat("k").headers())
        .containsEntry("content-type", "text/csv")
        .containsEntry("content-encoding", "gzip")
        .containsEntry("x-amz-meta-origin", "camera 7")
        .doesNotContainKeys("etag", "content-length", "date");
    assertThat(read(ufs, "k", ALL)).asString(UTF_8).isEqualTo("not really gzip");
  }

  @Test
  void dotsAreJustText() throws IOException {
    for (String key : List.of("a/b", "a/./b", "x/../a/b")) {
      put(key, key.getBytes(UTF_8));
    }
    for (String key : List.of("a/b", "a/./b", "x/../a/b")) {
      assertThat(read(ufs, key, ALL)).asString(UTF_8).isEqualTo(key);
    }
  }

  @Test
  void aMissingBucketIsNotAMissingKey() {
    try (Ufs gone = new S3Ufs(server.source("no-such-bucket", ""))) {
      assertFails(Reason.UFS_FAILED, () -> gone.stat("k"));
      assertFails(Reason.UFS_FAILED, () -> gone.open("k", ALL, null));
      assertFails(Reason.UFS_FAILED, () -> gone.list(new ListQuery("", "", "", "", 1)));
    }
  }

  @Test
  void wrongCredentialsAreDenied() {
    var wrong =
        StaticCredentialsProvider.create(AwsBasicCredentials.create(S3Server.ACCESS_KEY, "wrong"));
    try (Ufs denied =
        new S3Ufs(new S3Source(server.endpoint(), null, true, bucket, "", wrong, null))) {
      assertFails(Reason.DENIED, () -> denied.stat("missing"));
      assertFails(Reason.DENIED, () -> denied.open("zzz", ALL, null));
    }
  }

  @Test
  void aClosedUfsRefusesCalls() {
    ufs.close();
    assertFails(Reason.NO_SUCH_MOUNT, () -> ufs.stat("k"));
  }
}
