package io.ringcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.ringcache.harness.Child;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Waiting;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/**
 * The control plane in {@code RINGCACHE_TEST_KUBECONFIG}, as its administrator. There is no
 * default, so that no test can meet a real cluster by accident.
 */
final class Kube {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Sandbox sandbox;
  private final String config = System.getenv("RINGCACHE_TEST_KUBECONFIG");
  private final URI server;
  private final String token;
  private final String authority;
  private final HttpClient client;

  Kube(Sandbox sandbox) {
    this.sandbox = sandbox;
    assertThat(config).as("RINGCACHE_TEST_KUBECONFIG").isNotBlank();
    JsonNode view =
        parse(
            run("kubectl", "config", "view", "--minify", "--flatten", "-ojson").succeeded().out());
    server = URI.create(view.at("/clusters/0/cluster/server").asText());
    token = view.at("/users/0/user/token").asText();
    authority = decode(view.at("/clusters/0/cluster/certificate-authority-data"));
    client =
        client(
            SslContextBuilder.forClient()
                .trustManager(
                    new ByteArrayInputStream(authority.getBytes(StandardCharsets.UTF_8))));
    assertThat(get("/api/v1/nodes").path("items"))
        .as("a control plane for tests has no nodes")
        .isEmpty();
  }

  static HttpClient client(SslContextBuilder tls) {
    try {
      return HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .sslContext(((JdkSslContext) tls.sslProvider(SslProvider.JDK).build()).context())
          .build();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  URI server() {
    return server;
  }

  String authority() {
    return authority;
  }

  /** Runs kubectl or helm. */
  Child.Exit run(String... words) {
    ProcessBuilder command = sandbox.isolated(new ArrayList<>(List.of(words)));
    command.environment().put("KUBECONFIG", config);
    command.environment().put("HOME", sandbox.folder("home").toString());
    return sandbox.start(words[0] + " " + words[1], command).awaitExit(Duration.ofMinutes(5));
  }

  /** A missing node if there is no such thing. */
  JsonNode get(String path) {
    HttpResponse<String> response = send("GET", path, "application/json", "");
    return response.statusCode() == 404 ? MissingNode.getInstance() : body(response);
  }

  JsonNode post(String path, String json) {
    return body(send("POST", path, "application/json", json));
  }

  void patch(String path, String json) {
    body(tryPatch(path, json));
  }

  HttpResponse<String> tryPatch(String path, String json) {
    return send("PATCH", path + "?fieldValidation=Strict", "application/merge-patch+json", json);
  }

  void delete(String path) {
    body(send("DELETE", path, "application/json", ""));
  }

  HttpResponse<String> send(String method, String path, String type, String body) {
    return client
        .sendAsync(
            HttpRequest.newBuilder(server.resolve(path))
                .timeout(Waiting.USUAL_LIMIT)
                .headers("Authorization", "Bearer " + token, "Content-Type", type)
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build(),
            HttpResponse.BodyHandlers.ofString())
        .join();
  }

  /** The API server's counters of requests that may write, even those that changed nothing. */
  List<String> writeCounts() {
    return send("GET", "/metrics", "text/plain", "")
        .body()
        .lines()
        .filter(line -> line.startsWith("apiserver_request_total{") && !line.contains("\"leases\""))
        .filter(line -> line.matches(".*verb=\"(POST|PUT|PATCH|APPLY|DELETE)\".*"))
        .toList();
  }

  private static JsonNode body(HttpResponse<String> response) {
    assertThat(response.statusCode()).as("%s: %s", response, response.body()).isBetween(200, 299);
    return parse(response.body());
  }

  static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  static String decode(JsonNode base64) {
    return new String(Base64.getDecoder().decode(base64.asText()), StandardCharsets.UTF_8);
  }
}
