package io.ringcache.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import io.ringcache.harness.Child;
import io.ringcache.harness.Etcd;
import io.ringcache.harness.FreePorts;
import io.ringcache.harness.Network;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Shell;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One pod's containers, run as its spec says, and its probes. */
final class RunningPod {
  /** Like the kubelet's, these probes check no certificate. */
  static final HttpClient PROBES =
      Kube.client(SslContextBuilder.forClient().trustManager(InsecureTrustManagerFactory.INSTANCE));

  private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\((\\w+)\\)");

  private final Kube kube;
  private final Sandbox sandbox;
  private final Network network;
  private final JsonNode pod;
  private final JsonNode spec;
  private final PodFiles files;
  private final Network.Host host;
  private final Container main;
  // The API server listens on loopback, so the operator's pod shares the test's network.
  private final boolean isOperator;
  private final int operatorPort = FreePorts.take();
  private Child process;
  private boolean started;

  RunningPod(Kube kube, Sandbox sandbox, Network network, JsonNode pod, Path node) {
    this.kube = kube;
    this.sandbox = sandbox;
    this.network = network;
    this.pod = pod;
    spec = pod.at("/spec/containers/0");
    isOperator = spec.path("image").asText().startsWith("ringcache-operator:");
    files = new PodFiles(kube, sandbox, pod, node);
    host =
        network.add(
            String.join(
                ".",
                name(),
                pod.at("/spec/subdomain").asText("none"),
                pod.at("/metadata/namespace").asText(),
                "svc"));
    for (JsonNode init : pod.at("/spec/initContainers")) {
      launch(container(init), init).awaitExit().succeeded();
    }
    main = container(spec);
    start();
  }

  String name() {
    return pod.at("/metadata/name").asText();
  }

  String address() {
    return isOperator ? "127.0.0.1" : host.address();
  }

  Child process() {
    return process;
  }

  PodFiles files() {
    return files;
  }

  void start() {
    started = false;
    process = launch(main, spec);
  }

  void end() {
    process.kill();
    host.holder().kill();
  }

  Child.Exit exec(String... command) {
    return main.exec(String.join(" ", command), List.of(command)).awaitExit();
  }

  boolean isReady() {
    started = started || passes("startupProbe");
    return started && process.isAlive() && passes("readinessProbe");
  }

  boolean passes(String kind) {
    JsonNode probe = spec.path(kind);
    try {
      if (probe.has("tcpSocket")) {
        try (Socket socket = new Socket()) {
          socket.connect(new InetSocketAddress(address(), port(probe.path("tcpSocket"))), 5000);
        }
      } else if (probe.has("httpGet")) {
        JsonNode get = probe.path("httpGet");
        String scheme = get.path("scheme").asText().toLowerCase(Locale.ROOT);
        URI uri =
            URI.create(scheme + "://" + address() + ":" + port(get) + get.path("path").asText());
        Duration limit = Duration.ofSeconds(probe.path("timeoutSeconds").asLong());
        HttpRequest request = HttpRequest.newBuilder(uri).timeout(limit).build();
        return PROBES.sendAsync(request, HttpResponse.BodyHandlers.discarding()).join().statusCode()
            == 200;
      }
      return true;
    } catch (IOException | CompletionException unanswered) {
      return false;
    }
  }

  private int port(JsonNode probe) {
    int declared =
        spec.path("ports")
            .valueStream()
            .filter(port -> port.path("name").equals(probe.path("port")))
            .findAny()
            .orElseThrow()
            .path("containerPort")
            .asInt();
    return isOperator ? operatorPort : declared;
  }

  private Container container(JsonNode wanted) {
    Container container =
        new Container(sandbox, isOperator ? "ringcache-operator" : "ringcache")
            .mount(network.hostsFile(), "/etc/hosts", false)
            .mount(network.nsswitchFile(), "/etc/nsswitch.conf", false);
    Map<String, String> environment = container.environment;
    if (isOperator) {
      environment.put("KUBERNETES_SERVICE_HOST", kube.server().getHost());
      environment.put("KUBERNETES_SERVICE_PORT", "" + kube.server().getPort());
      environment.put("QUARKUS_HTTP_HOST", "127.0.0.1");
      environment.put("QUARKUS_HTTP_PORT", "" + operatorPort);
    } else {
      container.on(host);
    }
    if (wanted.path("image").asText().contains("/etcd:")) {
      String program = Shell.run("command -v \"$1\"", Etcd.program()).strip();
      container.mount(Path.of(program), "/usr/local/bin/etcd", false);
      environment.put("ETCD_UNSUPPORTED_ARCH", "arm64");
    }
    environment.putAll(variables(wanted));
    for (JsonNode mount : wanted.path("volumeMounts")) {
      container.mount(
          files.folder(mount.path("name").asText()),
          mount.path("mountPath").asText(),
          !mount.path("readOnly").asBoolean());
    }
    String user = "/securityContext/runAsUser";
    return container.as(wanted.at(user).asLong(pod.at("/spec" + user).asLong()));
  }

  private Map<String, String> variables(JsonNode wanted) {
    Map<String, String> variables = new HashMap<>();
    for (JsonNode variable : wanted.path("env")) {
      JsonNode secret = variable.at("/valueFrom/secretKeyRef");
      JsonNode field = variable.at("/valueFrom/fieldRef/fieldPath");
      String value;
      if (!secret.isMissingNode()) {
        value = files.secret(secret.path("name").asText(), secret.path("key").asText());
      } else if (!field.isMissingNode()) {
        value = pod.requiredAt("/" + field.asText().replace('.', '/')).asText();
      } else {
        value = expand(variable.path("value").asText(), variables);
      }
      variables.put(variable.path("name").asText(), value);
    }
    return variables;
  }

  private Child launch(Container container, JsonNode wanted) {
    List<String> command =
        new ArrayList<>(
            wanted.has("command") ? Kube.texts(wanted.path("command")) : container.entrypoint());
    command.addAll(Kube.texts(wanted.path("args")));
    command.replaceAll(word -> expand(word, container.environment));
    return container.exec(name(), command);
  }

  private static String expand(String text, Map<String, String> variables) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(
                    match.group(1) == null
                        ? "$"
                        : variables.getOrDefault(match.group(1), match.group())));
  }
}
