package io.ringcache.web;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.ringcache.config.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A request's JSON object. An error quotes no value, because one may be a credential. */
final class Body {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private final JsonNode json;

  /** Refuses other fields than these, so that a misspelt one does not pass unnoticed. */
  Body(@Nullable String text, String... fields) {
    json = parse(text);
    List<String> known = List.of(fields);
    if (!json.isObject()) {
      throw Refusal.badRequest("The body must be a JSON object, with the fields " + known + ".");
    }
    for (Map.Entry<String, JsonNode> field : json.properties()) {
      if (!known.contains(field.getKey())) {
        throw Refusal.badRequest(
            "Unknown field %s. The fields are %s.".formatted(Values.quote(field.getKey()), known));
      }
    }
  }

  String text(String name) {
    return optionalText(name)
        .orElseThrow(() -> Refusal.badRequest("The field '" + name + "' is required."));
  }

  Optional<String> optionalText(String name) {
    return field(name, JsonNode::isTextual, "a string").map(JsonNode::textValue);
  }

  Optional<String> textOrNumber(String name) {
    return field(name, value -> value.isTextual() || value.isNumber(), "a string or a number")
        .map(JsonNode::asText);
  }

  boolean flag(String name) {
    return field(name, JsonNode::isBoolean, "true or false")
        .filter(JsonNode::booleanValue)
        .isPresent();
  }

  Map<String, String> texts(String name) {
    Map<String, String> texts = new HashMap<>();
    field(
            name,
            value -> value.isObject() && value.valueStream().allMatch(JsonNode::isTextual),
            "an object of strings")
        .ifPresent(value -> value.forEachEntry((key, text) -> texts.put(key, text.textValue())));
    return texts;
  }

  List<String> textList(String name) {
    return field(
            name,
            value -> value.isArray() && value.valueStream().allMatch(JsonNode::isTextual),
            "an array of strings")
        .map(value -> value.valueStream().map(JsonNode::textValue).toList())
        .orElse(List.of());
  }

  /** Reads an object with any names, whose values are strings, numbers or booleans. */
  static Map<String, String> properties(@Nullable String text) {
    JsonNode json = parse(text);
    if (!json.isObject() || !json.valueStream().allMatch(JsonNode::isValueNode)) {
      throw Refusal.badRequest("The body must be a JSON object of names and plain values.");
    }
    Map<String, String> values = new HashMap<>();
    json.forEachEntry((name, value) -> values.put(name, value.asText()));
    return values;
  }

  private static JsonNode parse(@Nullable String text) {
    try {
      return MAPPER.readTree(text == null ? "" : text);
    } catch (JsonProcessingException e) {
      throw Refusal.badRequest("The body is not valid JSON.");
    }
  }

  private Optional<JsonNode> field(String name, Predicate<JsonNode> isRightType, String type) {
    if (!json.hasNonNull(name)) {
      return Optional.empty();
    }
    if (!isRightType.test(json.get(name))) {
      throw Refusal.badRequest("The field '" + name + "' must be " + type + ".");
    }
    return Optional.of(json.get(name));
  }
}
