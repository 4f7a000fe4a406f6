package io.ringcache.trust;

/** A bearer token of a cluster's REST API. It proves the secret, and cannot sign or unseal. */
public record ApiToken(ClusterSecret secret, String clusterName, boolean readOnly) {
  public ApiToken(ClusterSecret secret, String clusterName) {
    this(secret, clusterName, false);
  }

  /** The token that allows only GET. */
  public ApiToken forReading() {
    return new ApiToken(secret, clusterName, true);
  }

  public String value() {
    return secret.proof(purpose());
  }

  public boolean accepts(String token) {
    return secret.accepts(purpose(), token);
  }

  private String purpose() {
    return (readOnly ? "rest-read " : "rest ") + clusterName;
  }
}
