package io.ringcache.sigv4;

import io.ringcache.config.ConfigException;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.trust.ClusterSecret;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** An S3 key pair. */
public record AccessKey(String id, String secret) {
  public AccessKey {
    if (!id.matches("[!-~&&[^,]]+")) {
      throw new IllegalArgumentException(
          "an S3 access key must be printable ASCII, without spaces or commas");
    }
    if (secret.isEmpty()) {
      throw new IllegalArgumentException("an S3 secret key cannot be empty");
    }
  }

  /** The pair that the properties give, if they give one. */
  public static Optional<AccessKey> configured(Settings settings) {
    try {
      return settings
          .get(Keys.S3_ACCESS_KEY)
          .flatMap(id -> settings.get(Keys.S3_SECRET_KEY).map(secret -> new AccessKey(id, secret)));
    } catch (IllegalArgumentException e) {
      throw new ConfigException("Bad " + Keys.S3_ACCESS_KEY + ": " + e.getMessage(), e);
    }
  }

  /** The pairs that those who know the cluster's secret sign with, the current secret's first. */
  public static List<AccessKey> derivedFrom(ClusterSecret secret) {
    List<String> ids = secret.proofs("s3 access key");
    List<String> secrets = secret.proofs("s3 secret key");
    return IntStream.range(0, ids.size())
        .mapToObj(i -> new AccessKey("cluster-" + ids.get(i).substring(0, 16), secrets.get(i)))
        .distinct()
        .toList();
  }

  @Override
  public String toString() {
    return "AccessKey[" + id + "]";
  }
}
