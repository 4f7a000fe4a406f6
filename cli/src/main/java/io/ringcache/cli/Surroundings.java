package io.ringcache.cli;

import io.ringcache.admin.ClusterAdmin;
import io.ringcache.admin.OperationException;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.process.Launcher;
import io.ringcache.process.LocalState;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What a command takes from outside its arguments: the properties, and where the launcher is. */
final class Surroundings {
  private static final String CONF_DIR = "RINGCACHE_CONF_DIR";

  private Surroundings() {}

  /**
   * The properties of the cluster to act on: the running {@code local} of the default state, unless
   * the user has named a conf folder or an etcd.
   */
  static Settings clusterSettings() {
    Settings own = load(ownConfFolder());
    Path local = LocalState.defaultFolder(own);
    boolean named = variable(CONF_DIR).isPresent() || own.isSet(Keys.ETCD_ENDPOINTS);
    return warned(
        named || !LocalState.isRunning(local)
            ? own
            : load(LocalState.confFolder(local).toString()));
  }

  static ClusterAdmin connect() {
    return ClusterAdmin.connect(clusterSettings());
  }

  /** The properties that a service started from here would have. */
  static Settings serviceSettings() {
    return warned(load(ownConfFolder()));
  }

  static Launcher launcher() {
    return new Launcher(Path.of(fromLauncher("RINGCACHE_HOME")), definitions());
  }

  static String fromLauncher(String name) {
    return variable(name)
        .orElseThrow(
            () ->
                new OperationException(
                    name + " is not set. Run this command through bin/ringcache."));
  }

  private static String ownConfFolder() {
    return variable(CONF_DIR)
        .or(() -> variable("RINGCACHE_HOME").map(home -> home + "/conf"))
        .orElse("");
  }

  private static Settings load(String confFolder) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.put(CONF_DIR, confFolder);
    return Settings.load(environment, definitions());
  }

  private static Settings warned(Settings settings) {
    settings.warnings().forEach(CommandLines::warn);
    return settings;
  }

  /**
   * The {@code -D} arguments that services understand. Both runtimes make them system properties.
   */
  private static Map<String, String> definitions() {
    Map<String, String> definitions = new TreeMap<>();
    for (String name : System.getProperties().stringPropertyNames()) {
      if (name.startsWith("ringcache.")
          || name.startsWith("alluxio.")
          || name.startsWith("javax.net.ssl.")) {
        definitions.put(name, System.getProperty(name));
      }
    }
    return definitions;
  }

  private static Optional<String> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
  }
}
