package io.ringcache.cli;

import io.ringcache.admin.Mounts;
import io.ringcache.admin.Table;
import io.ringcache.mount.MountSpec;
import io.ringcache.process.Launcher;
import io.ringcache.process.LocalCluster;
import io.ringcache.process.LocalState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
    name = "local",
    description = {
      "Run a cluster on this host until Ctrl-C, serving a source as the bucket `data`.",
      "It has a private etcd, a coordinator and workers, all on loopback. A second run finds the cache warm."
    })
final class LocalCommand implements Callable<Integer> {
  private static final int MAX_WORKERS = 32;
  private static final int MAX_PORT = 65535;

  @Parameters(
      paramLabel = "DIR|s3://bucket/prefix",
      arity = "0..1",
      description = "What to serve (default: a small generated sample).")
  @Nullable String source;

  @Option(
      names = "--workers",
      paramLabel = "N",
      description = "How many workers, up to 32 (default: 3).")
  int workers = 3;

  @Option(
      names = "--state",
      paramLabel = "DIR",
      description =
          "Where to keep the caches, etcd's data and the logs (default: ~/.local/state/ringcache/local).")
  @Nullable Path state;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The first worker's S3 port (default: 29998).")
  int port = 29998;

  @Mixin MountOptions mountOptions = new MountOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    requireBetweenOneAnd(MAX_WORKERS, workers, "--workers");
    requireBetweenOneAnd(MAX_PORT, port, "--port");
    Path defaultFolder = LocalState.defaultFolder(Surroundings.serviceSettings());
    Path folder = state == null ? defaultFolder : state.toAbsolutePath().normalize();
    Launcher launcher = Surroundings.launcher();
    Path etcd = Path.of(Surroundings.fromLauncher("RINGCACHE_LOCAL_ETCD"));
    MountSpec given = source == null ? null : readable(source);

    try (LocalState held = LocalState.open(folder)) {
      MountSpec mount = given != null ? given : readable(held.sample().toString());
      LocalCluster cluster = new LocalCluster(launcher, held, etcd);
      Thread onSignal = new Thread(() -> stopAndExit(cluster), "stop");
      Runtime.getRuntime().addShutdownHook(onSignal);
      try {
        System.out.printf(
            "Starting etcd, a coordinator and %d worker%s.%n", workers, workers == 1 ? "" : "s");
        LocalCluster.Addresses addresses = cluster.start(mount, workers, port);
        String confPrefix =
            folder.equals(defaultFolder) ? "" : "RINGCACHE_CONF_DIR=" + forShell(held.conf()) + " ";
        System.out.print(
            welcome(mount, addresses, held, confPrefix + forShell(fromHere(launcher.script()))));
        cluster.supervise(CommandLines::warn);
      } catch (RuntimeException e) {
        if (!cluster.isStopping()) {
          Runtime.getRuntime().removeShutdownHook(onSignal);
          cluster.stop();
          throw e;
        }
      }
      return ExitCode.OK;
    }
  }

  private void requireBetweenOneAnd(int most, int value, String option) {
    if (value < 1 || value > most) {
      throw new ParameterException(
          mountOptions.command.commandLine(),
          "%s is %d, but must be from 1 to %d.".formatted(option, value, most));
    }
  }

  private MountSpec readable(String ufsUri) {
    MountSpec mount = mountOptions.toSpec(LocalCluster.BUCKET, ufsUri);
    Mounts.requireReadable(mount);
    return mount;
  }

  /** A signal is how this command is meant to end, so its status is 0 and not the signal's. */
  private static void stopAndExit(LocalCluster cluster) {
    try {
      cluster.stop();
    } catch (InterruptedException e) {
      Runtime.getRuntime().halt(ExitCode.SOFTWARE);
    }
    System.out.println("\nStopped. The cache is kept for the next run.");
    Runtime.getRuntime().halt(ExitCode.OK);
  }

  private String welcome(
      MountSpec mount, LocalCluster.Addresses addresses, LocalState held, String ringcache) {
    String endpoint = addresses.endpoints().getFirst();
    return """
        ringcache is ready at %1$s

          Bucket data   %2$s
          Workers       %3$s
          Metrics       %4$s/q/metrics (first worker), %5$s/q/metrics (coordinator)
          Ring page     %5$s/
          Logs          %6$s

        Try, in another terminal:

          %7$s
          aws --endpoint-url %1$s --no-sign-request s3 ls s3://data/
          %8$s info nodes
          %8$s info ring

        Ctrl-C stops everything.
        """
        .formatted(
            endpoint,
            Table.printable(mount.ufsUri()),
            String.join(" ", addresses.endpoints()),
            addresses.workerWeb(),
            addresses.coordinatorWeb(),
            held.logs(),
            source == null
                ? "curl -i %s/data/hello.txt   # twice, and watch X-Cache".formatted(endpoint)
                : "curl '%s/data?list-type=2&max-keys=10'".formatted(endpoint),
            ringcache);
  }

  private static Path fromHere(Path path) {
    Path here = Path.of("").toAbsolutePath();
    boolean belowAFolderOfHere = path.startsWith(here) && here.relativize(path).getNameCount() > 1;
    return belowAFolderOfHere ? here.relativize(path) : path;
  }

  private static String forShell(Path path) {
    String text = path.toString();
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
