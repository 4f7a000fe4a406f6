package io.ringcache.cli;

import io.ringcache.admin.ClusterAdmin;
import io.ringcache.config.Settings;
import io.ringcache.config.Values;
import io.ringcache.membership.WorkerIds;
import io.ringcache.process.BackgroundServices;
import io.ringcache.process.Service;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "process",
    description = "Start and stop services in the background; drain and remove workers.",
    subcommands = DrainCommand.class)
final class ProcessCommand {
  private static final String SERVICE = "worker|coordinator";

  @Command(
      name = "start",
      description = "Start a service in the background, and wait until it is ready.")
  void start(@Parameters(paramLabel = SERVICE) Service service) throws InterruptedException {
    Settings settings = Surroundings.serviceSettings();
    System.out.println(
        new BackgroundServices(service, settings)
            .start(Surroundings.launcher(), () -> ClusterAdmin.checkEtcd(settings)));
  }

  @Command(
      name = "stop",
      description = "Stop a service that `process start` started, and wait until it has ended.")
  void stop(@Parameters(paramLabel = SERVICE) Service service) throws InterruptedException {
    new BackgroundServices(service, Surroundings.serviceSettings())
        .stop()
        .forEach(System.out::println);
  }

  @Command(name = "remove-worker", description = "Deregister a stopped worker.")
  void removeWorker(
      @Option(
              names = {"-n", "--name"},
              required = true,
              paramLabel = "UUID",
              converter = WorkerId.class,
              description = "Its WorkerID, from `info nodes`.")
          UUID id) {
    try (ClusterAdmin admin = Surroundings.connect()) {
      System.out.println(admin.removeWorker(id));
    }
  }

  static final class WorkerId implements ITypeConverter<UUID> {
    @Override
    public UUID convert(String text) {
      return WorkerIds.parse(text)
          .orElseThrow(
              () ->
                  new TypeConversionException(
                      Values.quote(text)
                          + " is not a UUID. Copy a WorkerID from `ringcache info nodes`."));
    }
  }
}
