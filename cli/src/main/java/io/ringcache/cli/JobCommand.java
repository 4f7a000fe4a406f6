package io.ringcache.cli;

import io.ringcache.job.JobException;
import io.ringcache.job.JobState;
import io.ringcache.job.JobType;
import io.ringcache.job.Jobs;
import io.ringcache.job.v1.LoadOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

@Command(name = "job", description = "Load files into the cache, or free them.")
final class JobCommand {
  @Command(name = "load", description = "Bring a file or a folder into the cache.")
  int load(@Mixin JobAction action, @Mixin LoadFlags flags) throws InterruptedException {
    return action.run(JobType.LOAD, flags.toOptions());
  }

  @Command(
      name = "free",
      description =
          "Drop a file or a folder from the cache, with its metadata. The UFS is not touched.")
  int free(@Mixin JobAction action) throws InterruptedException {
    return action.run(JobType.FREE, LoadOptions.getDefaultInstance());
  }

  @Command(name = "list", description = "List the jobs, oldest first.")
  void list(@Mixin ListFlags only, @Mixin ReportFormat format) {
    try (Jobs jobs = Jobs.connect(Surroundings.clusterSettings())) {
      format.print(jobs.list(only.type, only.state));
    }
  }

  static final class ListFlags {
    @Option(
        names = "--job-state",
        paramLabel = "STATE",
        description = "Only jobs in this state: ${COMPLETION-CANDIDATES}.")
    @Nullable JobState state;

    @Option(names = "--job-type", paramLabel = "LOAD|FREE", description = "Only jobs of this type.")
    @Nullable JobType type;
  }

  static final class LoadFlags {
    @Option(
        names = "--skip-if-exists",
        description = "Trust the cached pages. Without it they are read back and checked.")
    boolean skipIfExists;

    @Option(names = "--verify", description = "List again at the end; load what is new or missing.")
    boolean verify;

    @Option(names = "--partial-listing", description = "Has no effect: listings always stream.")
    boolean partialListing;

    @Option(names = "--metadata-only", description = "Load sizes and versions, and no data.")
    boolean metadataOnly;

    @Option(
        names = "--bandwidth",
        paramLabel = "SIZE",
        converter = Bandwidth.class,
        description = "The most bytes a second for each worker, such as 100MB.")
    long bandwidth;

    @Option(
        names = "--file-filter-regx",
        paramLabel = "PATTERN",
        description = "Only files whose whole name, or whole path in the cache, matches.")
    String fileFilter = "";

    LoadOptions toOptions() {
      return LoadOptions.newBuilder()
          .setSkipIfExists(skipIfExists)
          .setVerify(verify)
          .setMetadataOnly(metadataOnly)
          .setBandwidth(bandwidth)
          .setFileFilter(fileFilter)
          .build();
    }
  }

  static final class Bandwidth implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      try {
        return Jobs.bandwidth(text);
      } catch (JobException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }
}
