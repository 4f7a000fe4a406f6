package io.ringcache.operator.resources;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.ringcache.operator.spec.ClusterSpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/** The Secrets that a cluster's pods read, and the keys in them. */
public final class Credentials {
  public static final String CLUSTER_SECRET = "cluster-secret";
  public static final String ETCD_PASSWORD = "etcd-password";
  public static final String ETCD_ROOT_PASSWORD = "etcd-root-password";
  public static final String ETCD_USER = "ringcache";
  // The names that S3 clients read, so that a client's pod can use the Secret with envFrom.
  public static final String ACCESS_KEY = "AWS_ACCESS_KEY_ID";
  public static final String SECRET_KEY = "AWS_SECRET_ACCESS_KEY";
  public static final String CA = "ca.crt";
  static final String CERTIFICATE = "tls.crt";
  static final String PRIVATE_KEY = "tls.key";
  static final List<String> IDENTITY = List.of(CA, CERTIFICATE, PRIVATE_KEY);
  static final String KEYS = "keys";
  static final String USERNAME = "username";
  static final String PASSWORD = "password";

  private static final int RANDOM_BYTES = 20;

  /**
   * A Secret that must exist before the pods can start.
   *
   * @param generated whether the operator makes it for a new cluster, unless the user has
   */
  public record Need(String secret, List<String> keys, boolean generated) {}

  private Credentials() {}

  public static List<Need> needs(Names names, ClusterSpec spec) {
    List<Need> needs = new ArrayList<>();
    needs.add(
        new Need(
            names.credentials(),
            spec.etcd().managedWithAuth()
                ? List.of(CLUSTER_SECRET, ETCD_PASSWORD, ETCD_ROOT_PASSWORD)
                : List.of(CLUSTER_SECRET),
            true));
    if (!spec.s3().anonymous()) {
      needs.add(new Need(names.s3(), List.of(ACCESS_KEY, SECRET_KEY), true));
    }
    ClusterSpec.ExternalEtcd etcd = spec.etcd().external();
    needs.add(new Need(spec.s3().keysSecretName(), List.of(KEYS), false));
    needs.add(new Need(spec.tls().secretName(), IDENTITY, false));
    needs.add(new Need(etcd.secretName(), List.of(USERNAME, PASSWORD), false));
    needs.add(new Need(etcd.tlsSecretName(), tlsKeys(etcd), false));
    needs.removeIf(need -> need.secret().isEmpty());
    return needs;
  }

  static List<String> tlsKeys(ClusterSpec.ExternalEtcd etcd) {
    return etcd.clientCertificate() ? IDENTITY : List.of(CA);
  }

  public static Secret generate(Names names, Need need, RandomGenerator random) {
    Map<String, String> data = new TreeMap<>();
    for (String key : need.keys()) {
      byte[] bytes = new byte[RANDOM_BYTES];
      random.nextBytes(bytes);
      data.put(
          key, Base64.getEncoder().encodeToString(HexFormat.of().formatHex(bytes).getBytes(UTF_8)));
    }
    return new SecretBuilder()
        .withMetadata(names.metadata(need.secret(), "credentials"))
        .withData(data)
        .build();
  }
}
