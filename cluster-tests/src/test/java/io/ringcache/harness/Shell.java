package io.ringcache.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The steps that a user would type, and that need no log of their own. */
public final class Shell {
  private static final Duration PACKING_LIMIT = Duration.ofMinutes(15);

  private Shell() {}

  /** Runs a short bash script with these arguments, and returns what it prints. */
  public static String run(String script, Object... arguments) {
    List<String> words = new ArrayList<>(List.of("bash", "-euo", "pipefail", "-c", script, "-"));
    for (Object argument : arguments) {
      words.add(argument.toString());
    }
    try {
      Process process = new ProcessBuilder(words).redirectErrorStream(true).start();
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.onExit().join().exitValue()).as("%s%n%s", script, output).isZero();
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Packs the tarball of the runtime under test, unpacks it in the folder, and returns its top. */
  public static Path unpackTarball(Sandbox sandbox, Path folder) {
    String script = Checkout.root().resolve("src-native/tarball").toString();
    ProcessBuilder pack = new ProcessBuilder(script, Checkout.runsNative() ? "native" : "jvm");
    pack.environment().put("RINGCACHE_DIST", sandbox.folder("dist").toString());
    Path tarball =
        Path.of(sandbox.start("tarball", pack).awaitExit(PACKING_LIMIT).succeeded().out().strip());
    run("tar -xzf \"$1\" -C \"$2\"", tarball, folder);
    return folder.resolve(tarball.getFileName().toString().replace(".tar.gz", ""));
  }
}
