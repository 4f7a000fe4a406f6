package io.ringcache.mount;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ringcache.trust.ClusterSecret;
import java.io.IOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A mount as it is kept in etcd, and all mounts as they are announced to clients. */
final class MountJson {
  private static final int VERSION = 1;
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private MountJson() {}

  static byte[] encode(MountSpec spec, ClusterSecret secret) {
    ObjectNode record = describe(spec, document());
    if (spec.hasCredentials()) {
      ObjectNode all = document();
      spec.options().forEach(all.putObject("options")::put);
      record.put("sealed", Base64.getEncoder().encodeToString(secret.seal(bytes(all))));
    }
    return bytes(record);
  }

  static MountSpec decode(byte[] encoded, ClusterSecret secret) {
    JsonNode record = parse(encoded);
    // The endpoint is sealed with the credentials, so that they cannot be sent elsewhere.
    JsonNode options =
        record.has("sealed")
            ? parse(secret.unseal(Base64.getDecoder().decode(record.path("sealed").asText())))
            : record;
    return toSpec(record, options);
  }

  static byte[] announce(List<MountSpec> specs) {
    ObjectNode announcement = document();
    ArrayNode mounts = announcement.putArray("mounts");
    specs.forEach(spec -> describe(spec, mounts.addObject()));
    return bytes(announcement);
  }

  static List<MountSpec> fromAnnouncement(byte[] announcement) {
    return parse(announcement)
        .required("mounts")
        .valueStream()
        .map(mount -> toSpec(mount, mount))
        .toList();
  }

  private static ObjectNode describe(MountSpec spec, ObjectNode json) {
    json.put("name", spec.name()).put("uri", spec.ufsUri()).put("immutable", spec.immutable());
    spec.publicOptions().forEach(json.putObject("options")::put);
    return json;
  }

  private static MountSpec toSpec(JsonNode mount, JsonNode withOptions) {
    Map<String, String> options = new HashMap<>();
    withOptions
        .required("options")
        .forEachEntry((name, value) -> options.put(name, value.asText()));
    return new MountSpec(
        mount.required("name").asText(),
        mount.required("uri").asText(),
        options,
        mount.required("immutable").booleanValue());
  }

  private static ObjectNode document() {
    return MAPPER.createObjectNode().put("version", VERSION);
  }

  private static byte[] bytes(JsonNode json) {
    return json.toString().getBytes(UTF_8);
  }

  private static JsonNode parse(byte[] document) {
    JsonNode json;
    try {
      json = MAPPER.readTree(document);
    } catch (IOException e) {
      throw new IllegalArgumentException("the mount's record is not JSON", e);
    }
    int version = json.path("version").asInt();
    if (version != VERSION) {
      throw new IllegalArgumentException(
          "the mount's record has format version " + version + ", not " + VERSION);
    }
    return json;
  }
}
