package io.ringcache.membership;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ringcache.ring.Provider;
import io.ringcache.ring.RingSettings;
import java.io.IOException;
import java.util.function.Predicate;

/**
 * Versioned JSON documents, on Jackson's tree model, which needs no reflection. Whatever cannot be
 * read is an {@link IllegalArgumentException}. Unknown fields are ignored, so adding one needs no
 * new version.
 */
final class Json {
  private static final int VERSION = 1;
  private static final ObjectMapper MAPPER = new ObjectMapper();

  /** A document from another release, which must not be overwritten. */
  static final class UnknownVersionException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    UnknownVersionException(long version) {
      super("it has format version " + version + ", and this release reads version " + VERSION);
    }
  }

  private Json() {}

  static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  static ObjectNode document() {
    return object().put("version", VERSION);
  }

  static byte[] write(JsonNode document) {
    return document.toString().getBytes(UTF_8);
  }

  static JsonNode read(byte[] document) {
    JsonNode json;
    try {
      json = MAPPER.readTree(document);
    } catch (IOException e) {
      throw new IllegalArgumentException("it is not JSON", e);
    }
    long version = number(json, "version");
    if (version != VERSION) {
      throw new UnknownVersionException(version);
    }
    return json;
  }

  static String text(JsonNode json, String name) {
    return field(json, name, JsonNode::isTextual).textValue();
  }

  static long number(JsonNode json, String name) {
    return field(json, name, JsonNode::canConvertToLong).longValue();
  }

  static int integer(JsonNode json, String name) {
    return field(json, name, JsonNode::canConvertToInt).intValue();
  }

  static boolean flag(JsonNode json, String name) {
    return field(json, name, JsonNode::isBoolean).booleanValue();
  }

  static JsonNode field(JsonNode json, String name, Predicate<JsonNode> isRightType) {
    JsonNode value = json.path(name);
    if (!isRightType.test(value)) {
      throw new IllegalArgumentException("its field '" + name + "' is missing or malformed");
    }
    return value;
  }

  static ObjectNode ofSettings(RingSettings settings) {
    return object()
        .put("dynamic", settings.dynamic())
        .put("tokensPerWorker", settings.tokensPerWorker())
        .put("provider", settings.provider().name())
        .put("referenceCapacityBytes", settings.referenceCapacityBytes())
        .put("stripeBytes", settings.stripeBytes())
        .put("pageBytes", settings.pageBytes());
  }

  static RingSettings toSettings(JsonNode json) {
    return new RingSettings(
        flag(json, "dynamic"),
        integer(json, "tokensPerWorker"),
        Provider.valueOf(text(json, "provider")),
        number(json, "referenceCapacityBytes"),
        number(json, "stripeBytes"),
        integer(json, "pageBytes"));
  }
}
