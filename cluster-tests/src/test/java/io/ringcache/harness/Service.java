package io.ringcache.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.restassured.RestAssured;
import io.restassured.response.Response;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * A worker or a coordinator, run through {@code bin/ringcache} with a conf folder of its own. It
 * keeps its ports, identity and cache when it is started again.
 */
public final class Service {
  private final Sandbox sandbox;
  private final String kind;
  private final String name;
  private final Supplier<Map<String, String>> shared;
  private final Map<String, String> own = new TreeMap<>();
  private Network.Host host;
  private Child process;

  Service(Sandbox sandbox, String kind, String name, Supplier<Map<String, String>> shared) {
    this.sandbox = sandbox;
    this.kind = kind;
    this.name = name;
    this.shared = shared;
    set(kind + ".web.port", FreePorts.take());
    if (kind.equals("worker")) {
      set("worker.rest.port", FreePorts.take());
      set("worker.page.store.dirs", sandbox.folder(name + "/cache"));
    }
  }

  /** Sets a property, named without {@code ringcache.}, from the next start on. */
  public Service set(String key, Object value) {
    own.put(key, value.toString());
    return this;
  }

  void moveTo(Network.Host host) {
    this.host = host;
  }

  /** Null on loopback. */
  public Network.Host host() {
    return host;
  }

  /** Writes the conf folder and prepares the command, for a test to change or wrap. */
  public ProcessBuilder command() {
    Map<String, String> properties = new TreeMap<>(shared.get());
    properties.putAll(own);
    ProcessBuilder command = withConf(sandbox.ringcache(List.of(kind)), confFolder(), properties);
    return host == null ? command : host.place(command);
  }

  /** Starts the process, and waits for nothing. */
  public Service launch() {
    return launch(command());
  }

  public Service launch(ProcessBuilder command) {
    process = sandbox.start(name, command);
    return this;
  }

  /** Starts the process, and waits until it is ready. */
  public Service start() {
    return launch().awaitReady();
  }

  public Service awaitReady() {
    process.await("ready", Waiting.USUAL_LIMIT, () -> isUp("ready"));
    return this;
  }

  /** The latest process: for {@code stop()}, {@code kill()}, {@code signal("STOP")}, the log. */
  public Child process() {
    return process;
  }

  public boolean isRunning() {
    return process != null && process.isAlive();
  }

  public Path confFolder() {
    return sandbox.folder(name + "/conf");
  }

  public Path cacheFolder() {
    return Path.of(own.get("worker.page.store.dirs"));
  }

  public Path identityFile() {
    return confFolder().resolve("worker_identity");
  }

  public UUID id() throws IOException {
    List<String> lines = Files.readAllLines(identityFile());
    return UUID.fromString(lines.getLast().strip());
  }

  /** A worker's S3 endpoint. */
  public URI endpoint() {
    return Http.at(host, Integer.parseInt(own.get("worker.rest.port")));
  }

  public URI webEndpoint() {
    return Http.at(host, Integer.parseInt(own.get(kind + ".web.port")));
  }

  /** The address of {@code /bucket/key} at this worker. */
  public URI uri(String path) {
    return Http.object(endpoint(), path);
  }

  public Http.Reply get(String path, String... headers) {
    return Http.get(uri(path), headers);
  }

  /** Calls {@code live}, {@code ready} or {@code started}. */
  public Response probe(String probe) {
    return RestAssured.get(webEndpoint().resolve("/q/health/" + probe));
  }

  /** False too if the service does not answer. */
  public boolean isUp(String probe) {
    return Http.isOk(webEndpoint().resolve("/q/health/" + probe));
  }

  public Metrics metrics() {
    return new Metrics(Http.get(webEndpoint().resolve("/q/metrics")).text());
  }

  @Override
  public String toString() {
    return name;
  }

  static ProcessBuilder withConf(ProcessBuilder command, Path folder, Map<String, String> values) {
    Properties properties = new Properties();
    values.forEach((key, value) -> properties.put("ringcache." + key, value));
    try (Writer out = Files.newBufferedWriter(folder.resolve("ringcache-site.properties"), UTF_8)) {
      properties.store(out, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    command.environment().put("RINGCACHE_CONF_DIR", folder.toString());
    return command;
  }
}
