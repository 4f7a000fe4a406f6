package io.ringcache.mount;

import io.ringcache.config.Values;
import io.ringcache.trust.ClusterSecret;
import io.ringcache.ufs.DirectoryUfs;
import io.ringcache.ufs.S3Source;
import io.ringcache.ufs.S3Ufs;
import io.ringcache.ufs.Ufs;
import java.net.URI;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/**
 * What {@code mount add} was told, checked and in canonical spelling. Whatever is wrong with it is
 * an {@link IllegalArgumentException} whose message is meant for the user.
 *
 * @param name the bucket that serves the mount; {@code /NAME} and {@code /NAME/} are taken too
 * @param options may hold credentials; show {@link #publicOptions()} instead
 */
public record MountSpec(
    String name, String ufsUri, Map<String, String> options, boolean immutable) {
  public MountSpec {
    name = nameOf(name);
    UfsUri uri = UfsUri.parse(ufsUri);
    if (uri instanceof UfsUri.S3(String bucket, String key)) {
      uri = new UfsUri.S3(bucket, key.replaceFirst("/+$", ""));
    }
    ufsUri = uri.toString();
    options = canonical(options);
    if (uri instanceof UfsUri.Directory && !options.isEmpty()) {
      throw new IllegalArgumentException(
          "a directory mount takes no options, but was given " + options.keySet());
    }
  }

  /** The name in a mount's path. */
  public static String nameOf(String path) {
    String name = path.replaceAll("^/+|/+$", "");
    if (name.contains("/")) {
      throw new IllegalArgumentException(
          "mounts do not nest: the path must be /NAME, not " + Values.quote(path));
    }
    // Shorter than Amazon allows, because Alluxio's users are used to mounting at /s3.
    if (!name.matches("[a-z0-9]([a-z0-9.-]{0,61}[a-z0-9])?")
        || name.contains("..")
        || name.matches("\\d+(\\.\\d+){3}")) {
      throw new IllegalArgumentException(
          Values.quote(path)
              + " cannot name a mount, which is an S3 bucket: use up to 63 lower-case letters,"
              + " digits, dots and hyphens, with a letter or a digit at each end");
    }
    return name;
  }

  private static Map<String, String> canonical(Map<String, String> typed) {
    Map<String, String> options = new TreeMap<>();
    typed.forEach(
        (spelling, text) -> {
          MountOption option = MountOption.named(spelling);
          String value = option.canonical(text);
          String other = options.put(option.key(), value);
          if (other != null && !other.equals(value)) {
            throw new IllegalArgumentException(
                "the mount option " + option.key() + " is given twice, with different values");
          }
        });
    boolean hasAccessKey = options.containsKey(MountOption.ACCESS_KEY.key());
    if (hasAccessKey != options.containsKey(MountOption.SECRET_KEY.key())
        || (!hasAccessKey && options.containsKey(MountOption.SESSION_TOKEN.key()))) {
      throw new IllegalArgumentException(
          "credentials need both of the options s3a.accessKeyId and s3a.secretKey");
    }
    if (hasAccessKey && Boolean.parseBoolean(options.get(MountOption.ANONYMOUS.key()))) {
      throw new IllegalArgumentException("an anonymous mount cannot have credentials as well");
    }
    return Collections.unmodifiableMap(options);
  }

  /** The options without the credentials. */
  public Map<String, String> publicOptions() {
    Map<String, String> shown = new TreeMap<>(options);
    shown.keySet().removeIf(key -> MountOption.named(key).isCredential());
    return shown;
  }

  public boolean hasCredentials() {
    return option(MountOption.ACCESS_KEY) != null;
  }

  public boolean isDirectory() {
    return UfsUri.parse(ufsUri) instanceof UfsUri.Directory;
  }

  /** The record that is kept in etcd. Its credentials are sealed. */
  public byte[] encode(ClusterSecret secret) {
    return MountJson.encode(this, secret);
  }

  public static MountSpec decode(byte[] record, ClusterSecret secret) {
    return MountJson.decode(record, secret);
  }

  /** Does no I/O. The caller closes the result. */
  public Ufs openUfs() {
    return openUfs(credentials());
  }

  /** The same with other credentials than the mount's; null means the SDK's usual chain. */
  public Ufs openUfs(@Nullable AwsCredentialsProvider credentials) {
    return switch (UfsUri.parse(ufsUri)) {
      case UfsUri.Directory(String path) -> new DirectoryUfs(Path.of(path));
      case UfsUri.S3(String bucket, String key) -> {
        String endpoint = option(MountOption.ENDPOINT);
        String pathStyle = option(MountOption.PATH_STYLE);
        String authorities = option(MountOption.CA_FILE);
        yield new S3Ufs(
            new S3Source(
                endpoint == null ? null : URI.create(endpoint),
                option(MountOption.REGION),
                pathStyle == null ? endpoint != null : Boolean.parseBoolean(pathStyle),
                bucket,
                key.isEmpty() ? "" : key + "/",
                credentials,
                authorities == null ? null : Path.of(authorities)));
      }
    };
  }

  private @Nullable AwsCredentialsProvider credentials() {
    if (Boolean.parseBoolean(option(MountOption.ANONYMOUS))) {
      return AnonymousCredentialsProvider.create();
    }
    String accessKey = option(MountOption.ACCESS_KEY);
    if (accessKey == null) {
      return null;
    }
    String secretKey = Objects.requireNonNull(option(MountOption.SECRET_KEY));
    String token = option(MountOption.SESSION_TOKEN);
    return StaticCredentialsProvider.create(
        token == null
            ? AwsBasicCredentials.create(accessKey, secretKey)
            : AwsSessionCredentials.create(accessKey, secretKey, token));
  }

  /** What the location of each of the mount's objects starts with. */
  String locationPrefix() {
    return switch (UfsUri.parse(ufsUri)) {
      case UfsUri.Directory(String path) -> path.endsWith("/") ? path : path + "/";
      case UfsUri.S3 s3 -> {
        String endpoint = option(MountOption.ENDPOINT);
        yield (endpoint == null ? "" : endpoint + " ") + ufsUri + "/";
      }
    };
  }

  private @Nullable String option(MountOption option) {
    return options.get(option.key());
  }

  @Override
  public String toString() {
    return "/" + name + " on " + ufsUri + " " + publicOptions() + (immutable ? " immutable" : "");
  }

  /** A mount's record, with its credentials under the current secret. */
  public static byte[] sealAgain(byte[] mount, ClusterSecret secret) {
    try {
      MountSpec spec = decode(mount, secret);
      return spec.hasCredentials() ? spec.encode(secret) : mount;
    } catch (IllegalArgumentException unreadable) {
      return mount; // The mount table logs why.
    }
  }
}
