package io.ringcache.config;

import io.smallrye.config.ConfigValue;
import io.smallrye.config.ConfigValueConfigSource.ConfigValueProperties;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.smallrye.config.common.MapBackedConfigSource;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Gathers properties from where they can be written, under their {@code ringcache.} names. Each
 * assignment becomes a source named for its origin, and outranks those added before it.
 */
final class Sources {
  private final SmallRyeConfigBuilder builder = new SmallRyeConfigBuilder();
  private final Set<String> foreignNames = new TreeSet<>();
  private final List<String> warnings = new ArrayList<>();
  private int ordinal;

  void add(Key<?> key, String value, String origin) {
    builder.withSources(
        new MapBackedConfigSource(origin, Map.of(key.fullName(), value.strip()), ++ordinal) {});
  }

  void addFile(Path file) {
    if (Files.notExists(file) && !Files.isSymbolicLink(file)) {
      return;
    }
    ConfigValueProperties properties = new ConfigValueProperties(file.toString(), 0);
    try {
      // After a comment, the parser counts a CRLF as two lines, and drops what follows a lone CR.
      properties.load(new StringReader(TextFiles.read(file).replaceAll("\r\n?", "\n")));
    } catch (IOException e) {
      throw ConfigException.ofFile(
          "Cannot read " + file, e, "It must be a readable properties file, saved as UTF-8.");
    } catch (IllegalArgumentException e) {
      throw new ConfigException(
          "Cannot read " + file + ": it has a malformed \\u escape. Write a backslash as \\\\.", e);
    }
    properties.values().stream()
        .sorted(Comparator.comparingInt(ConfigValue::getLineNumber))
        .forEach(p -> addNamed(p.getName(), p.getValue(), file + ":" + p.getLineNumber()));
  }

  void addEnvironment(Map<String, String> environment) {
    // Sorted, so that RINGCACHE_ comes after ALLUXIO_ and wins.
    new TreeMap<>(environment)
        .forEach(
            (variable, value) -> {
              if (!variable.startsWith("RINGCACHE_") && !variable.startsWith("ALLUXIO_")) {
                return;
              }
              Optional<Key<?>> key = Keys.find(variable.toLowerCase(Locale.ROOT).replace('_', '.'));
              if (key.isPresent()) {
                add(key.get(), value, "environment variable " + variable);
              } else if (Suggestions.isNearAKey(variable)) {
                // Not an error: launchers and Kubernetes set other variables with this prefix.
                warnings.add(
                    "Ignoring the environment variable %s. Did you mean %s?"
                        .formatted(variable, Suggestions.nearest(variable).environmentName()));
              }
            });
  }

  void addDefinitions(Map<String, String> definitions) {
    new TreeMap<>(definitions)
        .forEach(
            (name, value) -> {
              if (hasPrefix(name)) {
                addNamed(name, value, "-D" + name);
              }
            });
  }

  private void addNamed(String name, String value, String origin) {
    Optional<Key<?>> key = Keys.find(name).filter(found -> hasPrefix(name));
    if (key.isPresent()) {
      add(key.get(), value, origin);
    } else if (name.startsWith("alluxio.")) {
      foreignNames.add(
          Values.quote(name)
              + (Suggestions.isNearAKey(name)
                  ? " (did you mean alluxio." + Suggestions.nearest(name).name() + "?)"
                  : ""));
    } else if (name.toLowerCase(Locale.ROOT).startsWith("ringcache")
        || Suggestions.isNearAKey(name)
        || Keys.find(name.substring(name.indexOf('.') + 1)).isPresent()) {
      throw new ConfigException(
          "Unknown property %s (%s). %s"
              .formatted(Values.quote(name), origin, Suggestions.forName(name)));
    } else {
      // Only the place is named, since a stray line may be a part of a secret.
      warnings.add("Ignoring " + origin + ": it is not a ringcache. or alluxio. property.");
    }
  }

  private static boolean hasPrefix(String name) {
    return !Keys.withoutPrefix(name).equals(name);
  }

  SmallRyeConfig config() {
    return builder.build();
  }

  List<String> warnings() {
    List<String> all = new ArrayList<>(warnings);
    if (!foreignNames.isEmpty()) {
      all.add(
          "Ignoring Alluxio properties that ringcache does not have: "
              + String.join(", ", foreignNames));
    }
    return List.copyOf(all);
  }
}
