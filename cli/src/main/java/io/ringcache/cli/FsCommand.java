package io.ringcache.cli;

import io.ringcache.admin.OperationException;
import io.ringcache.client.CacheObject;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "fs", description = "List and read files through the cache.")
final class FsCommand {
  private static final String PATH = "/NAME/key, or the URI in the UFS.";

  @Command(name = "ls", description = "List a folder. The folder / holds the mounts.")
  void ls(
      @Parameters(paramLabel = "PATH", defaultValue = "/", description = PATH) String path,
      @Mixin Recursive depth,
      @Mixin ReportFormat format,
      @Mixin FsConnection cluster) {
    cluster.use(
        client ->
            FsListing.print(new FsTarget(client, path).entries(depth.recursive), format.format));
  }

  @Command(name = "cat", description = "Write files to standard output.")
  void cat(
      @Parameters(paramLabel = "PATH", arity = "1..*", description = PATH) List<String> paths,
      @Mixin FsConnection cluster) {
    cluster.use(client -> FsCopy.toStandardOutput(client, paths));
  }

  @Command(name = "cp", description = "Copy a file or a folder from the cache to this host.")
  void cp(
      @Parameters(index = "0", paramLabel = "PATH", description = PATH) String path,
      @Parameters(index = "1", paramLabel = "DEST", description = "A local file or folder.")
          String destination,
      @Mixin Recursive depth,
      @Mixin FsConnection cluster) {
    cluster.use(
        client ->
            System.out.println(
                FsCopy.toLocal(new FsTarget(client, path), destination, depth.recursive)));
  }

  @Command(name = "stat", description = "Show a file's size, version and headers.")
  void stat(
      @Parameters(paramLabel = "PATH", description = PATH) String path,
      @Mixin ReportFormat format,
      @Mixin FsConnection cluster) {
    cluster.use(
        client -> {
          CacheObject file = new FsTarget(client, path).fileOrNull();
          format.print(new FsReports.Stat(client.resolve(path), file == null ? null : file.info()));
        });
  }

  @Command(name = "location", description = "Show which worker owns each stripe of a file.")
  void location(
      @Parameters(paramLabel = "PATH", description = PATH) String path,
      @Mixin ReportFormat format,
      @Mixin FsConnection cluster) {
    cluster.use(
        client -> {
          CacheObject file = new FsTarget(client, path).fileOrNull();
          if (file == null) {
            throw new OperationException(path + " is a folder. Name a file in it.");
          }
          format.print(new FsReports.Location(file.path(), file.stripes()));
        });
  }

  @Command(
      name = "check-cached",
      description = "Show how much of a file, or of all below a folder, is cached.")
  void checkCached(
      @Parameters(paramLabel = "PATH", description = PATH) String path,
      @Mixin ReportFormat format,
      @Mixin FsConnection cluster) {
    cluster.use(
        client -> {
          FsReports.Cached report = new FsReports.Cached(client.resolve(path));
          try (ProgressBar bar = new ProgressBar("Checking")) {
            new FsTarget(client, path)
                .forEachFile(
                    entry -> {
                      CacheObject file = client.open(entry.path());
                      long checked = report.add(file.info().size(), file.cachedBytes());
                      bar.update(checked, ProgressBar.UNKNOWN_TOTAL);
                    });
          }
          format.print(report);
        });
  }

  static final class Recursive {
    @Option(
        names = {"-R", "-r", "--recursive"},
        description = "Take all the files below a folder.")
    boolean recursive;
  }
}
