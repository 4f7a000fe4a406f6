package io.ringcache.doctor;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ringcache.admin.Report;
import io.ringcache.admin.Table;
import java.util.List;

/** All that the doctor found. */
public record Diagnosis(List<Finding> findings) implements Report {
  @Override
  public String text() {
    if (findings.isEmpty()) {
      return "The cluster is healthy.\n";
    }
    return findings.stream()
        .map(
            finding ->
                "%s: %s\n  Effect: %s\n  Mend:   %s\n"
                    .formatted(
                        finding.kind(),
                        Table.printable(finding.problem()),
                        finding.effect(),
                        Table.printable(finding.cure())))
        .collect(joining("\n"));
  }

  @Override
  public JsonNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    ArrayNode list = json.putArray("findings");
    findings.forEach(
        finding ->
            list.addObject()
                .put("kind", finding.kind())
                .put("problem", finding.problem())
                .put("effect", finding.effect())
                .put("cure", finding.cure()));
    return json;
  }
}
