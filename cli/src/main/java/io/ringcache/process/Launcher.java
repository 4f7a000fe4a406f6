package io.ringcache.process;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import io.ringcache.admin.OperationException;
import io.ringcache.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Starts services through {@code bin/ringcache}, which alone knows how each runtime is run.
 *
 * @param home the folder that holds {@code bin}
 * @param definitions the user's {@code -D} properties, which every service gets too
 */
public record Launcher(Path home, Map<String, String> definitions) {
  /** Whether a child ends with this process. The names are {@code bin/lib/spawn}'s. */
  enum Tie {
    TETHERED("tethered"),
    FREE("free");

    private final String word;

    Tie(String word) {
      this.word = word;
    }
  }

  /** The command that runs a service, with these properties laid over the user's. */
  ProcessBuilder service(Service service, Path confFolder, Map<String, String> overrides) {
    List<String> command = new ArrayList<>(List.of(script().toString(), service.toString()));
    definitions.forEach(
        (name, value) -> {
          if (!overrides.containsKey(name)) {
            command.add("-D" + name + "=" + value);
          }
        });
    overrides.forEach((name, value) -> command.add("-D" + name + "=" + value));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("RINGCACHE_CONF_DIR", confFolder.toString());
    return builder;
  }

  /** The properties that a service has with this conf folder. */
  Settings settingsFor(Path confFolder) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.put("RINGCACHE_CONF_DIR", confFolder.toString());
    return Settings.load(environment, definitions);
  }

  /** Starts a command with a fresh log, and keeps the log before it as {@code LOG.1}. */
  Child start(String name, ProcessBuilder command, Tie tie, Path log) throws IOException {
    if (Files.exists(log)) {
      Files.move(log, log.resolveSibling(log.getFileName() + ".1"), REPLACE_EXISTING);
    }
    List<String> words =
        new ArrayList<>(List.of(home.resolve("bin/lib/spawn").toString(), tie.word));
    words.addAll(command.command());
    command.command(words).redirectErrorStream(true);
    // Appending lets logrotate truncate the file.
    command.redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    try {
      return new Child(name, command.start(), log);
    } catch (IOException e) {
      throw new OperationException("Cannot start " + name + ": " + e.getMessage(), e);
    }
  }

  public Path script() {
    return home.resolve("bin/ringcache");
  }
}
