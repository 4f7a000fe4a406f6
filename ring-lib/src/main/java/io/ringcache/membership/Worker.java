package io.ringcache.membership;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ringcache.config.Hosts;
import java.util.UUID;

/**
 * A worker as others see it.
 *
 * @param host a name or an address; an IPv6 address has no brackets
 */
public record Worker(
    UUID id, String host, int dataPort, int webPort, long capacityBytes, WorkerStatus status) {

  public Worker {
    if (host.isEmpty() || dataPort < 0 || dataPort > 65535 || webPort < 0 || webPort > 65535) {
      throw new IllegalArgumentException(
          "bad address: host '%s', ports %d and %d".formatted(host, dataPort, webPort));
    }
  }

  public boolean isOnline() {
    return status == WorkerStatus.ONLINE;
  }

  /** Whether it answers requests, in the ring or outside it. */
  public boolean isRunning() {
    return status != WorkerStatus.OFFLINE;
  }

  /** The data port's {@code host:port}, as written in a URL. */
  public String dataAddress() {
    return Hosts.withPort(host, dataPort);
  }

  /** The web port's {@code host:port}, as written in a URL. */
  public String webAddress() {
    return Hosts.withPort(host, webPort);
  }

  public Worker withStatus(WorkerStatus newStatus) {
    return new Worker(id, host, dataPort, webPort, capacityBytes, newStatus);
  }

  ObjectNode toJson() {
    return Json.object()
        .put("id", id.toString())
        .put("host", host)
        .put("dataPort", dataPort)
        .put("webPort", webPort)
        .put("capacityBytes", capacityBytes);
  }

  static Worker fromJson(JsonNode json, WorkerStatus status) {
    return new Worker(
        UUID.fromString(Json.text(json, "id")),
        Json.text(json, "host"),
        Json.integer(json, "dataPort"),
        Json.integer(json, "webPort"),
        Json.number(json, "capacityBytes"),
        status);
  }
}
