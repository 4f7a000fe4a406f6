package io.ringcache.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.fabric8.kubernetes.api.model.Secret;
import io.ringcache.config.ConfigException;
import io.ringcache.operator.resources.Credentials;
import io.ringcache.operator.spec.ClusterSpec;
import io.ringcache.operator.spec.InvalidSpecException;
import io.ringcache.trust.ClusterSecret;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The Secrets of one pass. The operator never changes a Secret, and never adopts a user's. */
final class Secrets {
  private final Owned owned;
  private final Map<String, Optional<Secret>> read = new HashMap<>();

  Secrets(Owned owned) {
    this.owned = owned;
  }

  /**
   * Checks that all that the pods need is there, and generates what the operator can.
   *
   * @param running whether the cluster has pods, whose records a new cluster secret would disown
   * @return a digest of it all. The cluster secret is among it, so it gives no password away.
   */
  String prepare(ClusterSpec spec, boolean running) {
    Hasher version = Hashing.sha256().newHasher();
    for (Credentials.Need need : Credentials.needs(owned.names(), spec)) {
      if (need.generated() && find(need.secret()).isEmpty()) {
        if (running && need.secret().equals(owned.names().credentials())) {
          throw new InvalidSpecException(
              "The Secret %s is gone, and new values would lock the cluster out of its etcd. Restore it, or delete the cluster and create it again, with another cluster.name if its etcd is external."
                  .formatted(need.secret()));
        }
        Secret generated = Credentials.generate(owned.names(), need, new SecureRandom());
        owned.create(generated);
        read.put(need.secret(), Optional.of(generated));
      }
      for (String key : need.keys()) {
        byte[] value = bytes(need.secret(), key);
        // The services take up renewed certificates and a new file of keys by themselves.
        if (!List.of(spec.tls().secretName(), spec.s3().keysSecretName()).contains(need.secret())) {
          version.putInt(value.length).putBytes(value);
        }
      }
    }
    var unused = clusterSecret();
    return version.hash().toString().substring(0, 16);
  }

  /** The first line signs. Any others are accepted by the services, during a rotation. */
  ClusterSecret clusterSecret() {
    String name = owned.names().credentials();
    String first =
        text(name, Credentials.CLUSTER_SECRET)
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty() && !line.startsWith("#"))
            .findFirst()
            .orElse("");
    try {
      return ClusterSecret.of(first);
    } catch (ConfigException e) {
      throw new InvalidSpecException("The Secret " + name + " is wrong. " + e.getMessage(), e);
    }
  }

  boolean has(String secret, String key) {
    return find(secret).filter(found -> found.getData().containsKey(key)).isPresent();
  }

  String text(String secret, String key) {
    return new String(bytes(secret, key), UTF_8).strip();
  }

  byte[] bytes(String name, String key) {
    Secret secret =
        find(name)
            .orElseThrow(
                () -> new InvalidSpecException("The Secret " + name + " is missing. Create it."));
    byte[] value = Base64.getDecoder().decode(secret.getData().getOrDefault(key, ""));
    if (new String(value, UTF_8).isBlank()) {
      throw new InvalidSpecException("The Secret %s has no %s. Add it.".formatted(name, key));
    }
    return value;
  }

  private Optional<Secret> find(String name) {
    return read.computeIfAbsent(
        name,
        unused ->
            Optional.ofNullable(
                owned
                    .client()
                    .secrets()
                    .inNamespace(owned.names().namespace())
                    .withName(name)
                    .get()));
  }
}
