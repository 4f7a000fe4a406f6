package io.ringcache.bench;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The program behind {@code bin/bench}. docs/performance.md has the methods. */
@Command(
    name = "bin/bench",
    description = "Measures ringcache and its peers in one run. With no command, it measures hits.",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    sortOptions = false,
    scope = ScopeType.INHERIT,
    subcommands = {HitBench.class, StartBench.class, LoadBench.class, HandoffBench.class})
public final class Bench {
  private Bench() {}

  public static void main(String[] arguments) {
    List<String> words = new ArrayList<>(List.of(arguments));
    if (words.isEmpty() || words.getFirst().matches("-(?!h$|-help$).*")) {
      words.addFirst("hits");
    }
    CommandLine command =
        new CommandLine(new Bench())
            .setExecutionExceptionHandler(
                (failure, line, parsed) -> {
                  System.err.println("bench: " + failure.getMessage());
                  return 1;
                });
    System.exit(command.execute(words.toArray(String[]::new)));
  }
}
