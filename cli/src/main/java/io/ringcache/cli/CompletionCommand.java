package io.ringcache.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = {
      "Print a completion script for bash and zsh.",
      "To use it: eval \"$(ringcache completion)\""
    })
final class CompletionCommand implements Runnable {
  @SuppressWarnings("NullAway.Init") // picocli sets it
  @Spec
  CommandSpec spec;

  @Override
  public void run() {
    System.out.print(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
    System.out.println("complete -F _complete_ringcache -o default alluxio");
  }
}
