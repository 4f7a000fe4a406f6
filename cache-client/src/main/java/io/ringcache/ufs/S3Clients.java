package io.ringcache.ufs;

import io.ringcache.trust.ClientTls;
import java.time.Duration;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Sets up the AWS SDK for many long ranged reads. */
final class S3Clients {
  /** Streams that wait for slow readers hold a connection, but no thread. */
  private static final int MAX_CONNECTIONS = 1024;

  /**
   * How long a UFS is waited for.
   *
   * @param silence the longest wait for a connection's next byte
   * @param call the limit on getting a response's head, over all attempts
   * @param backoff the longest pause before the first retry; it doubles with each
   */
  record Patience(
      Duration connect, Duration silence, Duration call, int attempts, Duration backoff) {
    static final Patience DEFAULT =
        new Patience(
            Duration.ofSeconds(3),
            Duration.ofSeconds(20),
            Duration.ofSeconds(45),
            4,
            Duration.ofMillis(200));

    BackoffStrategy pauses() {
      return BackoffStrategy.exponentialDelayHalfJitter(backoff, backoff.multipliedBy(16));
    }
  }

  private S3Clients() {}

  static S3Client create(S3Source source, Patience patience) {
    AwsCredentialsProvider credentials = source.credentials();
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClientBuilder(http(source, patience))
            // The mode "auto", which a profile may ask for, would call the metadata service.
            .defaultsMode(DefaultsMode.STANDARD)
            .region(region(source))
            .credentialsProvider(
                credentials != null ? credentials : AmbientCredentials.in(region(source)))
            .forcePathStyle(source.pathStyle())
            // S3's checksums cover whole objects, and nearly every read here is of a range.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .overrideConfiguration(
                overrides ->
                    overrides
                        .apiCallTimeout(patience.call())
                        .retryStrategy(
                            AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                .maxAttempts(patience.attempts())
                                .backoffStrategy(patience.pauses())
                                .throttlingBackoffStrategy(patience.pauses())
                                .build()));
    if (source.endpoint() != null) {
      builder.endpointOverride(source.endpoint());
    } else {
      builder.crossRegionAccessEnabled(source.region() == null);
    }
    return builder.build();
  }

  private static ApacheHttpClient.Builder http(S3Source source, Patience patience) {
    ApacheHttpClient.Builder http =
        ApacheHttpClient.builder()
            .maxConnections(MAX_CONNECTIONS)
            .connectionTimeout(patience.connect())
            .connectionAcquisitionTimeout(patience.connect())
            .socketTimeout(patience.silence())
            .tcpKeepAlive(true);
    return source.authorities() == null
        ? http
        : http.tlsTrustManagersProvider(new ClientTls(source.authorities(), null)::trustManagers);
  }

  /** The SDK's own chain ends at the metadata service, which costs seconds where there is none. */
  private static Region region(S3Source source) {
    if (source.region() != null) {
      return Region.of(source.region());
    }
    try {
      return new AwsRegionProviderChain(
              new SystemSettingsRegionProvider(), new AwsProfileRegionProvider())
          .getRegion();
    } catch (SdkClientException e) {
      return Region.US_EAST_1;
    }
  }
}
