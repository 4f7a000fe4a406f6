package io.ringcache.operator.spec;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a raw spec: lays it over {@code defaults.yaml}, and each group over {@code worker}. */
public final class Specs {
  private static final ObjectMapper YAML = new YAMLMapper();
  private static final Pattern SECRET_OPTION = Pattern.compile("(?i)secret|token");

  private Specs() {}

  /**
   * Completes and checks a spec.
   *
   * @throws InvalidSpecException if it has another shape than the CRD's, or contradicts itself
   */
  public static ClusterSpec read(@Nullable Object raw) {
    try (InputStream defaults = Specs.class.getResourceAsStream("/defaults.yaml")) {
      ObjectNode spec = (ObjectNode) YAML.readTree(defaults);
      if (raw != null) {
        overlay(spec, YAML.valueToTree(raw));
      }
      completeGroups(spec);
      completeMounts(spec);
      return checked(YAML.treeToValue(spec, ClusterSpec.class));
    } catch (JsonMappingException e) {
      String field =
          e.getPath().stream()
              .map(
                  s -> s.getFieldName() == null ? "[" + s.getIndex() + "]" : "." + s.getFieldName())
              .collect(joining("", "spec", ""));
      String fault =
          e instanceof UnrecognizedPropertyException ? "is not a field" : "has the wrong type";
      throw new InvalidSpecException(field + " " + fault + ". See docs/kubernetes.md.", e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ObjectNode overlay(ObjectNode base, JsonNode given) {
    given.forEachEntry(
        (name, value) -> {
          // Resources are taken whole, or a default request could exceed the user's limit.
          if (base.get(name) instanceof ObjectNode inner
              && value.isObject()
              && !name.equals("resources")) {
            overlay(inner, value);
          } else if (!value.isNull()) {
            base.set(name, value);
          }
        });
    return base;
  }

  private static void completeGroups(ObjectNode spec) {
    JsonNode given = spec.path("workerGroups");
    ArrayNode groups = spec.putArray("workerGroups");
    for (JsonNode group : given) {
      ObjectNode base = groups.addObject().put("name", "group" + groups.size());
      base.set("worker", spec.path("worker").deepCopy());
      overlay(base, group);
    }
    if (groups.isEmpty()) {
      groups.addObject().put("name", "").set("worker", spec.path("worker"));
    }
  }

  private static void completeMounts(ObjectNode spec) {
    JsonNode given = spec.path("mounts");
    ArrayNode mounts = spec.putArray("mounts");
    for (JsonNode mount : given) {
      ObjectNode base = mounts.addObject().put("path", "").put("ufsUri", "");
      base.put("secretName", "").put("claimName", "").put("hostPath", "").putObject("options");
      overlay(base, mount);
    }
  }

  /** What the CRD cannot check: it sees a group without what the group inherits, for one. */
  private static ClusterSpec checked(ClusterSpec spec) {
    Set<String> names = new HashSet<>();
    for (ClusterSpec.Group group : spec.workerGroups()) {
      ClusterSpec.Worker worker = group.worker();
      if (!names.add(group.name())) {
        throw new InvalidSpecException("Two worker groups are named " + group.name() + ".");
      }
      if (worker.useExternalId()) {
        throw new InvalidSpecException(
            "useExternalId: true is not supported. Remove it: a worker keeps its UUID by default.");
      }
      boolean usesHost = !worker.cacheHostPaths().isEmpty();
      if (!usesHost && !worker.systemInfo().hostPath().isEmpty()) {
        throw new InvalidSpecException(
            "A claim can move to another node, and two workers would then have one UUID. Remove systemInfo.hostPath: the claim keeps the identity.");
      }
      if (usesHost && !worker.onePerNode()) {
        throw new InvalidSpecException(
            "Two workers on one node would share a host path. Leave onePerNode on, or use claims.");
      }
    }
    if (spec.s3().anonymous() && !spec.s3().keysSecretName().isEmpty()) {
      throw new InvalidSpecException("Set s3.anonymous or s3.keysSecretName, not both.");
    }
    for (ClusterSpec.Mount mount : spec.mounts()) {
      if (mount.options().keySet().stream().anyMatch(SECRET_OPTION.asPredicate())) {
        throw new InvalidSpecException(
            "The mount %s has a secret key or a token among its options, where all can read it. Use secretName."
                .formatted(mount.path()));
      }
    }
    return spec;
  }
}
