package io.ringcache.cli;

import io.quarkus.picocli.runtime.PicocliCommandLineFactory;
import io.ringcache.admin.Table;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Sets up the parser, and turns whatever a command throws into a line or two and a status. */
@Singleton
public final class CommandLines {
  @Produces
  CommandLine commandLine(PicocliCommandLineFactory factory) {
    return factory
        .create()
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false) // a path may begin with @
        .setUsageHelpWidth(100)
        .setParameterExceptionHandler((e, arguments) -> wrongUsage(e))
        .setExecutionExceptionHandler((e, command, parsed) -> failure(e));
  }

  private static int wrongUsage(ParameterException e) {
    CommandLine command = e.getCommandLine();
    String next = "Run `" + command.getCommandSpec().qualifiedName() + " --help`.";
    String cause = String.valueOf(e.getMessage());
    if (e instanceof UnmatchedArgumentException unmatched) {
      // Only the first is quoted: what follows a mistyped --option may be a key.
      String word = unmatched.getUnmatched().getFirst().replaceFirst("=.*", "=...");
      List<String> near = unmatched.getSuggestions();
      String kind =
          word.startsWith("-")
              ? "option"
              : command.getSubcommands().isEmpty() ? "argument" : "command";
      cause = "Unknown %s '%s'.".formatted(kind, word);
      if (word.startsWith("-D")) {
        cause += " Write a property as -Dkey=value.";
      } else if (!near.isEmpty()) {
        cause += " Did you mean " + near.getFirst() + "?";
      }
    } else if (cause.equals("Missing required subcommand")) {
      cause = "Name a command: " + String.join(", ", command.getSubcommands().keySet()) + ".";
    }
    warn(cause + "\n" + next);
    return ExitCode.USAGE;
  }

  private static int failure(Exception e) {
    LoggerFactory.getLogger(CommandLines.class).debug("The command failed", e);
    // The project's own exceptions are worded for the user. Any other is a fault of ours.
    warn(
        e.getClass().getName().startsWith("io.ringcache.")
            ? Objects.toString(e.getMessage())
            : "Unexpected failure: " + e + "\nFor the details, add -Dquarkus.log.level=DEBUG.");
    return ExitCode.SOFTWARE;
  }

  /** Writes to standard error, under the program's name. */
  static void warn(String message) {
    ("ringcache: " + message).lines().map(Table::printable).forEach(System.err::println);
  }
}
