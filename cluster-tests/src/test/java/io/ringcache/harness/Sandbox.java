package io.ringcache.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Owns a test's temporary folder, processes and servers, and ends them all, whatever happens. When
 * a test fails, it prints the end of the logs of the running processes, and of the latest others.
 *
 * <p>Put it in a field with {@code @RegisterExtension}. A static field lasts for the class, and any
 * other for one test.
 */
public final class Sandbox
    implements BeforeAllCallback, AfterEachCallback, AfterAllCallback, AutoCloseable {
  private static final int LOG_LINES = 40;
  private static final int LOGS = 60;

  private final Deque<AutoCloseable> resources = new ArrayDeque<>();
  private final List<Child> children = new ArrayList<>();
  private final Thread exitHook = new Thread(this::cleanUp);
  private Path launcher = Checkout.launcher();
  private Path root;
  private boolean lastsForTheClass;

  /** A folder in the sandbox, which is created if need be. */
  public synchronized Path folder(String name) {
    try {
      if (root == null) {
        root = Files.createTempDirectory("ringcache-test").toRealPath();
        Runtime.getRuntime().addShutdownHook(exitHook);
      }
      return Files.createDirectories(root.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Closes the resource when the sandbox ends, before those that were added earlier. */
  public synchronized <T extends AutoCloseable> T own(T resource) {
    resources.push(resource);
    return resource;
  }

  public synchronized Child start(String name, ProcessBuilder command) {
    Path logs = folder("logs/" + children.size());
    Child child = own(new Child(name, command, logs));
    children.add(child);
    return child;
  }

  /** An address that refuses connections. Its port is held, so nothing else can answer there. */
  public URI refusingEndpoint() throws IOException {
    Socket socket = own(new Socket());
    socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    return Http.loopback(socket.getLocalPort());
  }

  /** From now on, runs the programs of another checkout. */
  public void useLauncher(Path launcher) {
    this.launcher = launcher;
  }

  /** Prepares {@code bin/ringcache}, cut off from the user's own settings, state and AWS keys. */
  public ProcessBuilder ringcache(List<String> arguments) {
    List<String> words = new ArrayList<>(arguments);
    words.addFirst(launcher.toString());
    return isolated(words);
  }

  /** Prepares any command in the same way. */
  public ProcessBuilder isolated(List<String> words) {
    ProcessBuilder command =
        new ProcessBuilder(new ArrayList<>(words)).directory(folder("").toFile());
    var environment = command.environment();
    environment
        .keySet()
        .removeIf(
            name -> name.matches("(?i)(RINGCACHE_(?!RUNTIME$|OPTS$)|ALLUXIO_|AWS_).*|.*_proxy"));
    environment.put("RINGCACHE_CONF_DIR", folder("conf").toString());
    environment.put("XDG_STATE_HOME", folder("state").toString());
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
    environment.put("AWS_CONFIG_FILE", folder("aws").resolve("config").toString());
    environment.put("AWS_SHARED_CREDENTIALS_FILE", folder("aws").resolve("keys").toString());
    return command;
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    lastsForTheClass = true;
  }

  @Override
  public void afterEach(ExtensionContext context) {
    finish(context, !lastsForTheClass);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    finish(context, true);
  }

  private void finish(ExtensionContext context, boolean ends) {
    try {
      if (context.getExecutionException().isPresent()) {
        printLogs();
      }
    } finally {
      if (ends) {
        close();
      }
    }
  }

  public synchronized void printLogs() {
    List<Child> latest = children.subList(Math.max(0, children.size() - LOGS), children.size());
    for (Child child : children.stream().filter(c -> c.isAlive() || latest.contains(c)).toList()) {
      List<String> lines = child.log().lines().toList();
      System.err.println("----- " + child);
      lines.stream().skip(Math.max(0, lines.size() - LOG_LINES)).forEach(System.err::println);
    }
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(exitHook);
    cleanUp();
  }

  private synchronized void cleanUp() {
    while (!resources.isEmpty()) {
      try {
        resources.pop().close();
      } catch (Exception e) {
        System.err.println("Cannot close a test's resource: " + e);
      }
    }
    children.clear();
    if (root != null) {
      deleteTree(root);
      root = null;
    }
  }

  public static void deleteTree(Path folder) {
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
