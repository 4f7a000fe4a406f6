package io.ringcache.harness;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What a process takes of the machine, from Linux's /proc. */
public final class ProcessUse {
  // The kernel reports times in USER_HZ, which is 100 on x86 and Arm alike.
  private static final double TICKS_PER_SECOND = 100;

  private ProcessUse() {}

  public static long residentBytes(long pid) {
    return statusBytes(pid, "VmRSS:");
  }

  public static long anonymousBytes(long pid) {
    return statusBytes(pid, "RssAnon:");
  }

  /** User plus system time, of all its threads, living or ended. */
  public static double cpuSeconds(long pid) {
    String stat = read(pid, "stat");
    String[] afterName = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return (Long.parseLong(afterName[11]) + Long.parseLong(afterName[12])) / TICKS_PER_SECOND;
  }

  /** The links in /proc to all that it has open. */
  public static List<Path> descriptors(long pid) throws IOException {
    try (Stream<Path> links = Files.list(Path.of("/proc", Long.toString(pid), "fd"))) {
      return links.toList();
    }
  }

  /** The lengths of a folder's files, and of those deleted from it that a stopped process holds. */
  public static long fileBytes(long pid, Path folder) throws IOException {
    long bytes = Stream.of(folder.toFile().listFiles()).mapToLong(File::length).sum();
    for (Path link : descriptors(pid)) {
      Path file = Files.readSymbolicLink(link);
      if (file.startsWith(folder) && file.toString().endsWith(" (deleted)")) {
        bytes += Files.size(link);
      }
    }
    return bytes;
  }

  /** What all the host's TCP sockets hold, if its pages are of 4 KiB, and less otherwise. */
  public static long tcpBytesOfHost() {
    String sockets = read(ProcessHandle.current().pid(), "net/sockstat");
    return 4096 * Long.parseLong(sockets.replaceFirst("(?s).*?TCP:.*? mem (\\d+).*", "$1"));
  }

  private static long statusBytes(long pid, String field) {
    String line =
        read(pid, "status").lines().filter(each -> each.startsWith(field)).findAny().orElseThrow();
    return 1024 * Long.parseLong(line.replaceAll("\\D", ""));
  }

  private static String read(long pid, String file) {
    try {
      return Files.readString(Path.of("/proc", Long.toString(pid), file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
