package io.ringcache.trust;

import io.ringcache.config.ConfigException;
import io.ringcache.config.Keys;
import io.ringcache.config.PrivateFiles;
import io.ringcache.config.Settings;
import io.ringcache.config.TextFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Finds the cluster secret: in a property, in a file, or generated for a single host. */
final class SecretSource {
  static final String HOW_TO_MAKE = "Make one with `openssl rand -hex 32`.";
  private static final int GENERATED_BYTES = 32;

  private SecretSource() {}

  static ClusterSecret load(Settings settings) {
    List<String> secrets =
        new ArrayList<>(
            settings
                .get(Keys.CLUSTER_SECRET)
                .map(List::of)
                .or(() -> settings.get(Keys.CLUSTER_SECRET_FILE).map(SecretSource::read))
                .orElseGet(() -> read(generatedFile(settings))));
    settings.get(Keys.CLUSTER_SECRET_PREVIOUS).ifPresent(secrets::add);
    return ClusterSecret.of(secrets.removeFirst(), secrets.toArray(String[]::new));
  }

  static ConfigException missing(String why) {
    return new ConfigException(
        "A cluster secret is needed, because %s. %s Set it as %s, or put it in %s, on every host."
            .formatted(why, HOW_TO_MAKE, Keys.CLUSTER_SECRET, Keys.CLUSTER_SECRET_FILE));
  }

  // In the user's state, not the conf folder: the workers of one host may each have their own conf.
  private static Path generatedFile(Settings settings) {
    if (!settings.isSingleHost()) {
      throw missing("etcd is not on loopback");
    }
    Path file = settings.stateFolder().resolve("cluster_secret");
    if (!Files.exists(file)) {
      byte[] random = new byte[GENERATED_BYTES];
      new SecureRandom().nextBytes(random);
      try {
        PrivateFiles.createIfAbsent(
            file, (HexFormat.of().formatHex(random) + "\n").getBytes(StandardCharsets.UTF_8));
      } catch (IOException e) {
        throw ConfigException.ofFile(
            "Cannot save a generated cluster secret as " + file,
            e,
            "Make that folder writable, or set " + Keys.CLUSTER_SECRET + ".");
      }
    }
    return file;
  }

  private static List<String> read(Path file) {
    List<String> lines;
    try {
      lines = TextFiles.contentLines(file);
    } catch (IOException e) {
      throw ConfigException.ofFile(
          "Cannot read the cluster secret in " + file,
          e,
          "Check " + Keys.CLUSTER_SECRET_FILE + ".");
    }
    if (lines.isEmpty()) {
      throw new ConfigException("There is no cluster secret in " + file + ". " + HOW_TO_MAKE);
    }
    return lines;
  }
}
