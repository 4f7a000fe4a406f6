package io.ringcache.cli;

import io.ringcache.admin.PropertiesReport;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "conf", description = "Show the properties.")
final class ConfCommand {
  @Command(name = "get", description = "Show each property's value and where it came from.")
  void get(
      @Parameters(
              paramLabel = "KEY",
              arity = "0..*",
              description = "Only these, with any prefix or none.")
          @Nullable List<String> names,
      @Mixin ReportFormat format) {
    Settings settings = Surroundings.clusterSettings();
    format.print(
        new PropertiesReport(
            names == null
                ? settings.describeAll()
                : names.stream().map(name -> settings.describe(Keys.require(name))).toList()));
  }
}
