package io.ringcache.ufs;

import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.profiles.ProfileFileSupplier;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsWebIdentityTokenFileCredentialsProvider;

/** The credentials of a mount that has none of its own: the SDK's usual chain, kept fresh. */
final class AmbientCredentials {
  private AmbientCredentials() {}

  static AwsCredentialsProvider in(Region region) {
    if (SdkSystemSetting.AWS_WEB_IDENTITY_TOKEN_FILE.getStringValue().isPresent()
        && SdkSystemSetting.AWS_ACCESS_KEY_ID.getStringValue().isEmpty()) {
      return ofWebIdentity(region);
    }
    // Left to itself, the SDK reads the profile files once, and so misses renewed keys.
    return DefaultCredentialsProvider.builder()
        .profileFile(ProfileFileSupplier.defaultSupplier())
        .build();
  }

  /** A pod's role. The chain would find this provider by reflection, which a native image lacks. */
  private static AwsCredentialsProvider ofWebIdentity(Region region) {
    StsClient sts =
        StsClient.builder()
            .httpClientBuilder(ApacheHttpClient.builder())
            .defaultsMode(DefaultsMode.STANDARD)
            .region(region)
            .credentialsProvider(AnonymousCredentialsProvider.create())
            .build();
    return StsWebIdentityTokenFileCredentialsProvider.builder().stsClient(sts).build();
  }
}
