package io.ringcache.s3;

import io.ringcache.harness.Child;
import io.ringcache.harness.FreePorts;
import io.ringcache.harness.Http;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Waiting;
import java.net.URI;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.services.s3.S3Client;

/** The {@code minio} on the PATH, on loopback, with one empty bucket. */
final class Minio {
  static final Signed ROOT = new Signed("minio-access", "minio-secret");

  private final URI endpoint = Http.loopback(FreePorts.take());
  private final S3Client client;

  Minio(Sandbox sandbox, String bucket) {
    String folder = sandbox.folder("minio/data").toString();
    ProcessBuilder command =
        sandbox.isolated(List.of("minio", "server", "--address", endpoint.getAuthority(), folder));
    command
        .environment()
        .putAll(
            Map.of(
                "HOME",
                sandbox.folder("minio").toString(),
                "MINIO_ROOT_USER",
                ROOT.id(),
                "MINIO_ROOT_PASSWORD",
                ROOT.secret(),
                "MINIO_UPDATE",
                "off",
                "MINIO_BROWSER",
                "off",
                "MINIO_CALLHOME_ENABLE",
                "off"));
    Child process = sandbox.start("minio", command);
    process.await(
        "ready",
        Waiting.USUAL_LIMIT.multipliedBy(2),
        () -> Http.isOk(endpoint.resolve("/minio/health/cluster")));
    client =
        sandbox.own(
            ROOT.sdk(endpoint)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .build());
    client.createBucket(create -> create.bucket(bucket));
  }

  URI endpoint() {
    return endpoint;
  }

  S3Client client() {
    return client;
  }

  Map<String, String> mountOptions() {
    return Map.of(
        "s3a.accessKeyId", ROOT.id(),
        "s3a.secretKey", ROOT.secret(),
        "ringcache.underfs.s3.endpoint", endpoint.toString());
  }
}
