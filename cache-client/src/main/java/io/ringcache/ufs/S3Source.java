package io.ringcache.ufs;

import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

/**
 * Where an S3 mount points, and how to get in.
 *
 * @param endpoint null for Amazon's
 * @param region null to take it from the environment or the AWS profile
 * @param prefix empty, or ending with a slash
 * @param credentials null for the SDK's usual chain
 * @param authorities PEM certificates that vouch for the server; null for the system's
 */
public record S3Source(
    @Nullable URI endpoint,
    @Nullable String region,
    boolean pathStyle,
    String bucket,
    String prefix,
    @Nullable AwsCredentialsProvider credentials,
    @Nullable Path authorities) {
  public S3Source {
    if (!prefix.isEmpty() && !prefix.endsWith("/")) {
      throw new IllegalArgumentException("a prefix must end with a slash: " + prefix);
    }
  }

  @Override
  public String toString() {
    return "s3://" + bucket + "/" + prefix + (endpoint == null ? "" : " at " + endpoint);
  }
}
