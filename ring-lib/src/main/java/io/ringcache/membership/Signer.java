package io.ringcache.membership;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.ringcache.etcd.Entry;
import io.ringcache.trust.ClusterSecret;
import java.util.Arrays;

/**
 * Writes a document as a line of JSON and a line with its signature. The signature covers the
 * cluster's name and the key, so a record cannot be copied to another place.
 */
record Signer(ClusterSecret secret, String prefix) {

  byte[] write(String key, JsonNode document) {
    return (document + "\n" + secret.sign(prefix + key, Json.write(document))).getBytes(UTF_8);
  }

  /** Throws an {@link IllegalArgumentException} with the reason, if it cannot be used. */
  JsonNode read(String key, byte[] signed) {
    String[] lines = new String(signed, UTF_8).split("\n", 2);
    byte[] document = lines[0].getBytes(UTF_8);
    // The version is looked at first: another release may sign in another way.
    JsonNode json = Json.read(document);
    if (lines.length < 2 || !secret.verifies(prefix + key, document, lines[1])) {
      throw new IllegalArgumentException("it is not signed with this process's cluster secret");
    }
    return json;
  }

  byte[] encode(String key, Content content) {
    return write(key, Content.toJson(content));
  }

  Content decode(Entry entry) {
    try {
      return Content.fromJson(entry.key(), read(entry.key(), entry.value()));
    } catch (IllegalArgumentException e) {
      return new Content.Unreadable(
          String.valueOf(e.getMessage()), e instanceof Json.UnknownVersionException);
    }
  }

  /** The same record under the current secret, or the same bytes if it is already. */
  byte[] signAgain(Entry entry) {
    return write(entry.key(), read(entry.key(), entry.value()));
  }

  boolean hasOldSignature(Entry entry) {
    return !Arrays.equals(signAgain(entry), entry.value());
  }
}
