package io.ringcache.admin;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ringcache.mount.MountSpec;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The mounts, without their credentials.
 *
 * @param unreadable why a record could not be read, by its mount's name
 */
public record MountsReport(List<MountSpec> mounts, Map<String, String> unreadable)
    implements Report {
  @Override
  public String text() {
    Table table = new Table("Path", "UFS", "Options");
    mounts.forEach(mount -> table.add("/" + mount.name(), mount.ufsUri(), options(mount)));
    unreadable.forEach((name, why) -> table.add("/" + name, "?", "unreadable: " + why));
    return table.toString();
  }

  private static String options(MountSpec mount) {
    Stream.Builder<String> words = Stream.builder();
    if (mount.immutable()) {
      words.add("immutable");
    }
    if (mount.hasCredentials()) {
      words.add("credentials");
    }
    mount.publicOptions().forEach((key, value) -> words.add(key + "=" + value));
    return words.build().collect(joining(" "));
  }

  @Override
  public JsonNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    ArrayNode list = json.putArray("mounts");
    for (MountSpec mount : mounts) {
      ObjectNode entry =
          list.addObject()
              .put("path", "/" + mount.name())
              .put("ufsUri", mount.ufsUri())
              .put("immutable", mount.immutable())
              .put("hasCredentials", mount.hasCredentials());
      mount.publicOptions().forEach(entry.putObject("options")::put);
    }
    unreadable.forEach((name, why) -> list.addObject().put("path", "/" + name).put("error", why));
    return json;
  }
}
