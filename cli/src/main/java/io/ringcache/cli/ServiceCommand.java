package io.ringcache.cli;

import io.ringcache.admin.OperationException;
import picocli.CommandLine.Command;

/** The launcher runs the services itself. They are here for help, completion and usage errors. */
abstract class ServiceCommand implements Runnable {
  private static final String PROPERTIES =
      "It reads the conf folder (RINGCACHE_CONF_DIR), then the environment, then -Dkey=value.";

  @Command(
      name = "worker",
      description = {"Run a worker in the foreground.", PROPERTIES})
  static final class Worker extends ServiceCommand {}

  @Command(
      name = "coordinator",
      description = {"Run a coordinator in the foreground.", PROPERTIES})
  static final class Coordinator extends ServiceCommand {}

  @Override
  public void run() {
    throw new OperationException(
        "Each service is a program of its own. Run it through bin/ringcache.");
  }
}
