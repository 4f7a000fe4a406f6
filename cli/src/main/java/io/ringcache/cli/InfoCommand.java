package io.ringcache.cli;

import io.ringcache.admin.ClusterAdmin;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "info", description = "Show the workers and the ring.")
final class InfoCommand {
  @Command(name = "nodes", description = "List every registered worker and its status.")
  void nodes(@Mixin ReportFormat format) {
    try (ClusterAdmin admin = Surroundings.connect()) {
      format.print(admin.nodes());
    }
  }

  @Command(
      name = "ring",
      description = "Show the ring's settings, and each worker's share and cached bytes.")
  void ring(@Mixin ReportFormat format) throws InterruptedException {
    try (ClusterAdmin admin = Surroundings.connect()) {
      format.print(admin.ring());
    }
  }
}
