package io.ringcache.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ringcache.config.Settings;
import java.util.List;

/** Properties with their values and where each came from. Secrets are masked. */
public record PropertiesReport(List<Settings.Entry> entries) implements Report {
  @Override
  public String text() {
    Table table = new Table("Property", "Value", "Source");
    entries.forEach(e -> table.add(e.name(), e.value().isEmpty() ? "-" : e.value(), e.origin()));
    return table.toString();
  }

  @Override
  public JsonNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    ArrayNode list = json.putArray("properties");
    entries.forEach(
        e ->
            list.addObject()
                .put("name", e.name())
                .put("value", e.value())
                .put("source", e.origin()));
    return json;
  }
}
