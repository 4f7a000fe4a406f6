package io.ringcache.control;

import io.grpc.Metadata;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.trust.ClusterSecret;

/** The header by which a gRPC call shows that it comes from within the cluster. */
public final class CallProof {
  private static final Metadata.Key<String> HEADER =
      Metadata.Key.of("ringcache-proof", Metadata.ASCII_STRING_MARSHALLER);

  private final ClusterSecret secret;
  private final String purpose;

  public CallProof(Settings settings, ClusterSecret secret) {
    this.secret = secret;
    // Clusters on one host share the generated secret, so the name is a part of the proof.
    purpose = "control " + settings.get(Keys.CLUSTER_NAME);
  }

  Metadata headers() {
    Metadata headers = new Metadata();
    headers.put(HEADER, secret.proof(purpose));
    return headers;
  }

  public boolean isIn(Metadata headers) {
    String proof = headers.get(HEADER);
    return proof != null && secret.accepts(purpose, proof);
  }
}
