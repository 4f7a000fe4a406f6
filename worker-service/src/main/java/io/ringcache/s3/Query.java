package io.ringcache.s3;

import io.ringcache.http.MalformedHttpException;
import io.ringcache.http.QueryParameter;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The decoded parameters of a request. Of a repeated one, the first counts. */
public final class Query {
  public static final Query EMPTY = new Query(Map.of());

  /** Each turns a GET into another operation, so to ignore it would answer the wrong question. */
  private static final Set<String> SUBRESOURCES =
      Set.of(
          "abac",
          "accelerate",
          "acl",
          "analytics",
          "attributes",
          "cors",
          "delete",
          "encryption",
          "intelligent-tiering",
          "inventory",
          "legal-hold",
          "lifecycle",
          "logging",
          "metadataConfiguration",
          "metadataTable",
          "metrics",
          "notification",
          "object-lock",
          "ownershipControls",
          "policy",
          "policyStatus",
          "publicAccessBlock",
          "replication",
          "requestPayment",
          "restore",
          "retention",
          "select",
          "session",
          "tagging",
          "torrent",
          "uploadId",
          "uploads",
          "versionId",
          "versioning",
          "versions",
          "website");

  private final Map<String, String> values;

  private Query(Map<String, String> values) {
    this.values = values;
  }

  /** Takes what follows the question mark, as it came off the wire. */
  public static Query parse(String rawQuery) throws Refusal {
    if (rawQuery.isEmpty()) {
      return EMPTY;
    }
    Map<String, String> values = new HashMap<>();
    try {
      for (QueryParameter parameter : QueryParameter.parseAll(rawQuery)) {
        values.putIfAbsent(parameter.name(), parameter.value());
      }
    } catch (MalformedHttpException e) {
      throw new Refusal(S3Error.INVALID_URI, String.valueOf(e.getMessage()));
    }
    return new Query(values);
  }

  public boolean isEmpty() {
    return values.isEmpty();
  }

  public boolean has(String name) {
    return values.containsKey(name);
  }

  public @Nullable String get(String name) {
    return values.get(name);
  }

  /** The value, or an empty text. */
  String text(String name) {
    return values.getOrDefault(name, "");
  }

  int number(String name, int least, int most, int ifAbsent) throws Refusal {
    String text = text(name);
    if (text.isEmpty()) {
      return ifAbsent;
    }
    long value = text.matches("\\d{1,10}") ? Long.parseLong(text) : -1;
    if (value < least || value > most) {
      throw new Refusal(
          S3Error.INVALID_ARGUMENT, name + " must be a number from " + least + " to " + most + ".");
    }
    return (int) value;
  }

  void refuseSubresources() throws Refusal {
    for (String name : values.keySet()) {
      if (SUBRESOURCES.contains(name)) {
        throw new Refusal(
            S3Error.NOT_IMPLEMENTED,
            "The cache serves only current objects and listings. Ask the UFS for '" + name + "'.");
      }
    }
  }
}
