package io.ringcache.operator.resources;

import static java.util.Map.entry;

import io.ringcache.config.ConfigException;
import io.ringcache.config.Key;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.config.Values;
import io.ringcache.operator.spec.InvalidSpecException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * {@code spec.properties}, checked by the code that the services load them with, so that a wrong
 * one never reaches a pod.
 *
 * @param environment the values, by the names of their environment variables
 */
public record UserProperties(Settings settings, Map<String, String> environment) {
  private static final String FIXED = "Remove it: the operator sets the pods' addresses and ports.";
  private static final Map<Pattern, String> MANAGED =
      Map.ofEntries(
          entry(Pattern.compile("etcd\\..*"), "Use spec.etcd."),
          entry(Pattern.compile("tls\\..*"), "Use spec.tls."),
          entry(
              Pattern.compile("s3\\.(access\\.key|secret\\.key|anonymous|keys\\.file)"),
              "Use spec.s3, or the Secret NAME-s3."),
          entry(Pattern.compile("cluster\\.secret.*"), "Use the Secret NAME-credentials."),
          entry(Pattern.compile("cluster\\.expected\\.workers"), "Use spec.worker.count."),
          entry(
              Pattern.compile("worker\\.page\\.store\\.(dirs|sizes)"),
              "Use spec.worker.pagestore."),
          entry(Pattern.compile("worker\\.identity\\..*"), "Use spec.worker.systemInfo.hostPath."),
          entry(Pattern.compile("bind\\.host|worker\\.hostname|.*\\.(rest|web)\\.port"), FIXED));

  /**
   * @throws InvalidSpecException with the cause, if a property is wrong or not the user's to set
   */
  static UserProperties of(Map<String, String> given, Names names) {
    Map<Key<?>, String> known = new HashMap<>();
    Map<String, String> all = new TreeMap<>(given);
    given.forEach(
        (name, value) -> {
          if (!name.startsWith("ringcache.") && !name.startsWith("alluxio.")) {
            throw refusal(Values.quote(name) + " must start with ringcache. or alluxio.");
          }
          Keys.find(name)
              .ifPresent(
                  key -> {
                    requireUnmanaged(key, name, names);
                    if (known.put(key, value) != null) {
                      throw refusal(key + " is given under both prefixes. Remove one.");
                    }
                  });
        });
    // Clusters may share an external etcd, and a Service needs a moment to drop a stopping pod.
    Map.of(
            Keys.CLUSTER_NAME,
            names.namespace() + "." + names.cluster(),
            Keys.WORKER_STOP_DELAY,
            "5s")
        .forEach(
            (key, value) -> {
              if (known.putIfAbsent(key, value) == null) {
                all.put(key.fullName(), value);
              }
            });

    Map<String, String> environment = new TreeMap<>();
    known.forEach((key, value) -> environment.put(key.environmentName(), value));
    environment.values().removeIf(String::isEmpty);
    try {
      return new UserProperties(Settings.of(all), environment);
    } catch (ConfigException e) {
      // Settings takes them for -D arguments, and names that as their origin.
      throw refusal(String.valueOf(e.getMessage()).replaceAll(" \\(-D[^)]*\\)", ""));
    }
  }

  private static void requireUnmanaged(Key<?> key, String spelling, Names names) {
    MANAGED.forEach(
        (pattern, cure) -> {
          if (pattern.matcher(key.name()).matches()) {
            throw refusal(
                spelling + " cannot be set here. " + cure.replace("NAME", names.cluster()));
          }
        });
  }

  private static InvalidSpecException refusal(String why) {
    return new InvalidSpecException("spec.properties: " + why);
  }
}
