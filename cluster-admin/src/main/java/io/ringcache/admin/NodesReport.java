package io.ringcache.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ringcache.membership.Worker;
import java.util.List;

/** Every registered worker. Scripts count status words in the text, so it is the table alone. */
public record NodesReport(List<Worker> workers) implements Report {
  @Override
  public String text() {
    Table table = new Table("WorkerID", "Host", "Status");
    workers.forEach(w -> table.add(w.id().toString(), w.host(), w.status().name()));
    return table.toString();
  }

  @Override
  public JsonNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    ArrayNode list = json.putArray("workers");
    workers.forEach(worker -> describe(worker, list.addObject()));
    return json;
  }

  static ObjectNode describe(Worker worker, ObjectNode json) {
    return json.put("id", worker.id().toString())
        .put("host", worker.host())
        .put("status", worker.status().name())
        .put("dataPort", worker.dataPort())
        .put("webPort", worker.webPort())
        .put("capacityBytes", worker.capacityBytes());
  }
}
