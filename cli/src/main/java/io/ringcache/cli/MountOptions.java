package io.ringcache.cli;

import io.ringcache.mount.MountSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that describe a mount, for {@code mount add} and {@code local}. */
final class MountOptions {
  @SuppressWarnings("NullAway.Init") // picocli sets it
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  // Not a map: picocli would quote a malformed one, which may be a key.
  @Option(
      names = "--option",
      paramLabel = "KEY=VALUE",
      description =
          "For S3: s3a.accessKeyId, s3a.secretKey, ringcache.underfs.s3.endpoint,"
              + " ringcache.underfs.s3.region and others. May be repeated.")
  List<String> options = new ArrayList<>();

  @Option(names = "--immutable", description = "Objects never change, so never revalidate them.")
  boolean immutable;

  MountSpec toSpec(String path, String ufsUri) {
    Map<String, String> pairs = new HashMap<>();
    for (String option : options) {
      String[] pair = option.split("=", 2);
      if (pair.length < 2) {
        throw wrongUsage("An --option has no '='. Write --option KEY=VALUE.");
      }
      if (!pairs.computeIfAbsent(pair[0], key -> pair[1]).equals(pair[1])) {
        throw wrongUsage("The option " + pair[0] + " is given twice, with different values.");
      }
    }
    try {
      return new MountSpec(path, ufsUri, pairs, immutable);
    } catch (IllegalArgumentException e) {
      throw wrongUsage(String.valueOf(e.getMessage()));
    }
  }

  private ParameterException wrongUsage(String message) {
    return new ParameterException(command.commandLine(), message);
  }
}
