package io.ringcache.cli;

import io.ringcache.admin.ClusterAdmin;
import io.ringcache.mount.MountSpec;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "mount",
    description = "Add, list and remove mounts. Each is an S3 bucket of the cache.")
final class MountCommand {
  @Command(name = "add", description = "Serve a directory or an S3 prefix as a bucket.")
  void add(
      @Mixin MountPath path,
      @Option(
              names = "--ufs-uri",
              required = true,
              paramLabel = "URI",
              description = "s3://bucket/prefix, s3a://..., file:///folder, or a path.")
          String ufsUri,
      @Mixin MountOptions options) {
    MountSpec spec = options.toSpec(path.name, ufsUri);
    try (ClusterAdmin admin = Surroundings.connect()) {
      System.out.println(admin.mounts().add(spec));
    }
  }

  @Command(name = "list", description = "List the mounts, without their credentials.")
  void list(@Mixin ReportFormat format) {
    try (ClusterAdmin admin = Surroundings.connect()) {
      format.print(admin.mounts().list());
    }
  }

  @Command(name = "remove", description = "Stop serving a mount. The UFS is not touched.")
  void remove(@Mixin MountPath path) {
    try (ClusterAdmin admin = Surroundings.connect()) {
      System.out.println(admin.mounts().remove(path.name));
    }
  }

  static final class MountPath {
    @Option(
        names = "--path",
        required = true,
        paramLabel = "/NAME",
        converter = MountName.class,
        description = "The mount. NAME is its bucket.")
    String name = "";
  }

  static final class MountName implements ITypeConverter<String> {
    @Override
    public String convert(String path) {
      try {
        return MountSpec.nameOf(path);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }
}
