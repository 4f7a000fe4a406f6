package io.ringcache.harness;

import java.nio.file.Files;
import java.nio.file.Path;

/** The checkout that these classes were built in. */
public final class Checkout {
  private static final String LAUNCHER = "bin/ringcache";

  private Checkout() {}

  public static Path root() {
    Path start = Path.of("").toAbsolutePath();
    for (Path folder = start; folder != null; folder = folder.getParent()) {
      if (Files.isRegularFile(folder.resolve(LAUNCHER))) {
        return folder;
      }
    }
    throw new IllegalStateException("no " + LAUNCHER + " in or above " + start);
  }

  public static Path launcher() {
    return root().resolve(LAUNCHER);
  }

  public static boolean runsNative() {
    return "native".equals(System.getenv("RINGCACHE_RUNTIME"));
  }
}
