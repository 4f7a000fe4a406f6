package io.ringcache.insight;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Linux's table of mounts, as {@code /proc/PID/mountinfo} in proc(5) has it. */
record Filesystems(List<String> lines) {
  private static final Pattern LINE = Pattern.compile("(?:\\S+ ){3}(\\S+) (\\S+) .*? - (\\S+) .*");
  private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");

  /** Empty on other systems. */
  static Filesystems ofThisProcess() {
    try {
      return new Filesystems(
          new String(Files.readAllBytes(Path.of("/proc/self/mountinfo")), UTF_8).lines().toList());
    } catch (IOException notLinux) {
      return new Filesystems(List.of());
    }
  }

  /** The kind of storage under a real path, if it will not last; or else empty. */
  String transientKind(Path path) {
    String kind = "";
    int depth = -1;
    for (String line : lines) {
      Matcher mount = LINE.matcher(line);
      if (mount.matches()) {
        Path point =
            Path.of(
                ESCAPE
                    .matcher(mount.group(2))
                    .replaceAll(
                        code ->
                            Matcher.quoteReplacement(
                                Character.toString(Integer.parseInt(code.group(1), 8)))));
        // A later mount hides an earlier one at the same place.
        if (path.startsWith(point) && point.getNameCount() >= depth) {
          depth = point.getNameCount();
          kind = kindOf(mount.group(1), mount.group(3));
        }
      }
    }
    return kind;
  }

  private static String kindOf(String sourceFolder, String type) {
    return switch (type) {
      case "tmpfs", "ramfs" -> "a file system in memory (" + type + ")";
      case "overlay", "fuse.fuse-overlayfs" -> "a container's own layer (overlay)";
      default -> sourceFolder.contains("/kubernetes.io~empty-dir/") ? "an emptyDir volume" : "";
    };
  }
}
