package io.ringcache.cli;

import io.quarkus.picocli.runtime.annotations.TopCommand;
import org.eclipse.microprofile.config.ConfigProvider;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The top of the tree of commands. */
@TopCommand
@Command(
    name = "ringcache",
    description = "A distributed read cache in front of S3 and file systems.",
    versionProvider = Ringcache.Version.class,
    subcommands = {
      LocalCommand.class,
      ServiceCommand.Worker.class,
      ServiceCommand.Coordinator.class,
      ProcessCommand.class,
      InfoCommand.class,
      MountCommand.class,
      FsCommand.class,
      JobCommand.class,
      RingCommand.class,
      DoctorCommand.class,
      TokenCommand.class,
      ConfCommand.class,
      CompletionCommand.class,
      Ringcache.Version.class,
      HelpCommand.class
    },
    footer = {
      "",
      "Any command takes properties as -Dkey=value; `ringcache conf get` lists them.",
      "Exit status: 0 done, 1 failed, 2 wrong usage."
    })
public final class Ringcache {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  @Command(name = "version", description = "Show the version.")
  static final class Version implements Runnable, IVersionProvider {
    @Override
    public String[] getVersion() {
      String version =
          ConfigProvider.getConfig().getValue("quarkus.application.version", String.class);
      return new String[] {"ringcache " + version};
    }

    @Override
    public void run() {
      System.out.println(getVersion()[0]);
    }
  }
}
