package io.ringcache.faults;

import io.ringcache.harness.Child;
import io.ringcache.harness.Network.Host;
import io.ringcache.harness.Sandbox;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** What happens to a worker's two disks. */
record DiskFaults(Scene.Node node, Random details) {
  private static final String STORE = "ringcache";
  private static final String UNMOUNT = "umount --lazy \"$1\"";

  Cure inject(Trouble trouble) throws IOException {
    return switch (trouble) {
      case FLIP_BITS, TEAR_TAILS -> {
        Cure restart = WorkerFaults.takeDown(node, Child::kill);
        damage(trouble == Trouble.TEAR_TAILS);
        yield restart;
      }
      case LOSE_ONE_DISK -> {
        Cure restart = WorkerFaults.takeDown(node, Child::kill);
        empty(node, node.disks().get(details.nextInt(2)));
        yield restart;
      }
      case DELETE_SEGMENTS -> {
        filesIn("segments").forEach(File::delete);
        yield Cure.NONE;
      }
      case FILL_DISKS -> onOneOrBoth("! cat /dev/zero >\"$1/ballast\"", "rm \"$1/ballast\"");
      // Files that are open stay writable, so it is the next segment that fails.
      case MAKE_DISKS_READ_ONLY -> onOneOrBoth("mount -o bind,ro \"$1\" \"$1\"", UNMOUNT);
      case HIDE_DISKS -> onOneOrBoth("mount -t tmpfs -o ro nothing \"$1\"", UNMOUNT);
      default -> throw new IllegalArgumentException(trouble.name());
    };
  }

  static void empty(Scene.Node node, Path disk) {
    Sandbox.deleteTree(storeOn(node, disk));
  }

  private static Path storeOn(Scene.Node node, Path disk) {
    Host host = node.service().host();
    return (host == null ? disk : host.view(disk)).resolve(STORE);
  }

  private Cure onOneOrBoth(String spoil, String mend) {
    Host host = node.service().host();
    List<Path> disks =
        details.nextBoolean() ? node.disks() : List.of(node.disks().get(details.nextInt(2)));
    disks.forEach(disk -> host.run(spoil, disk));
    return () -> disks.forEach(disk -> host.run(mend, disk));
  }

  /** The file that names the format is spared: a worker rightly refuses a format that it lacks. */
  private void damage(boolean tears) throws IOException {
    for (File each : Stream.of("", "state", "segments").flatMap(this::filesIn).toList()) {
      if (each.getName().equals("format") || each.length() == 0 || details.nextInt(3) > 0) {
        continue;
      }
      try (RandomAccessFile file = new RandomAccessFile(each, "rw")) {
        long position = details.nextLong(file.length());
        file.seek(position);
        int flipped = file.read() ^ (1 << details.nextInt(8));
        file.seek(position);
        file.write(flipped);
        file.setLength(tears ? position : file.length());
      }
    }
  }

  private Stream<File> filesIn(String folder) {
    return node.disks().stream()
        .map(disk -> storeOn(node, disk).resolve(folder).toFile())
        .filter(File::isDirectory)
        .flatMap(each -> Stream.of(each.listFiles(File::isFile)));
  }
}
