package io.ringcache.cli;

import io.ringcache.admin.ClusterAdmin;
import io.ringcache.admin.RingAdmin;
import io.ringcache.config.ConfigException;
import io.ringcache.config.Keys;
import io.ringcache.config.Values;
import io.ringcache.membership.RingEdit;
import io.ringcache.membership.WorkerIds;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "ring", description = "Preview a change of the ring, or change its settings.")
final class RingCommand {
  private static final int MAX_ADDED = 10_000;
  private static final String SETTINGS =
      "mode=dynamic|static, virtual-nodes=N, provider=DEFAULT|CAPACITY or stripe-size=SIZE. The properties' own names work too.";

  @Command(
      name = "plan",
      description =
          "Show each worker's share after a change, what would move, and whether it fits.")
  void plan(
      @Option(
              names = "--add",
              paramLabel = "COUNT|UUID",
              description = "Workers to add. With their UUIDs the figures are exact.")
          @Nullable List<String> added,
      @Option(
              names = "--capacity",
              paramLabel = "SIZE",
              description = "The cache size of each added worker (default: the median size).")
          @Nullable String capacity,
      @Option(
              names = "--remove",
              paramLabel = "UUID",
              split = ",",
              converter = ProcessCommand.WorkerId.class,
              description = "A worker to drain or remove.")
          @Nullable Set<UUID> removed,
      @Parameters(paramLabel = "KEY=VALUE", description = SETTINGS)
          @Nullable Map<String, String> settings,
      @Mixin ReportFormat format)
      throws InterruptedException {
    RingAdmin.Proposal proposal =
        new RingAdmin.Proposal(
            RingEdit.parse(settings == null ? Map.of() : settings),
            newWorkers(added == null ? List.of() : added),
            capacity == null ? 0 : capacityBytes(capacity),
            removed == null ? Set.of() : removed);
    try (ClusterAdmin admin = Surroundings.connect()) {
      format.print(admin.ringChanges().plan(proposal));
    }
  }

  private static Set<UUID> newWorkers(List<String> typed) {
    Set<UUID> ids = new HashSet<>();
    for (String text : typed) {
      Optional<UUID> id = WorkerIds.parse(text);
      if (id.isPresent()) {
        ids.add(id.get());
      } else if (text.matches("\\d{1,5}") && ids.size() + Integer.parseInt(text) <= MAX_ADDED) {
        Stream.generate(UUID::randomUUID).limit(Integer.parseInt(text)).forEach(ids::add);
      } else {
        throw new ConfigException(
            "--add takes a UUID, or a number of workers up to %d, not %s."
                .formatted(MAX_ADDED, Values.quote(text)));
      }
    }
    return ids;
  }

  private static long capacityBytes(String text) {
    try {
      return Keys.PAGE_STORE_SIZES.parser().apply(text).stream().mapToLong(bytes -> bytes).sum();
    } catch (IllegalArgumentException e) {
      throw new ConfigException(
          "Bad value %s for --capacity: %s.".formatted(Values.quote(text), e.getMessage()), e);
    }
  }

  @Command(
      name = "set",
      description = "Change the settings of the running ring. The cache is kept.")
  void set(
      @Parameters(paramLabel = "KEY=VALUE", arity = "1..*", description = SETTINGS)
          Map<String, String> settings) {
    RingEdit edit = RingEdit.parse(settings);
    try (ClusterAdmin admin = Surroundings.connect()) {
      System.out.println(admin.ringChanges().set(edit));
    }
  }
}
