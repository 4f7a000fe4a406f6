package io.ringcache.operator.remote;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JSON calls to one server, each with a deadline. */
final class JsonHttp implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration CONNECT_LIMIT = Duration.ofSeconds(3);

  private final HttpClient client;
  private final URI base;
  private final List<String> headers;

  /**
   * @param headers names and values, in turn
   */
  JsonHttp(HttpClient.Builder client, URI base, String... headers) {
    this.client = client.version(HttpClient.Version.HTTP_1_1).connectTimeout(CONNECT_LIMIT).build();
    this.base = base;
    this.headers = List.of(headers);
  }

  static ObjectNode object() {
    return JSON.createObjectNode();
  }

  /** The body of a successful answer. Any other becomes an exception with the server's words. */
  JsonNode call(String method, String path, @Nullable JsonNode body, Duration limit)
      throws RemoteException {
    HttpRequest.Builder request = HttpRequest.newBuilder(base.resolve(path)).timeout(limit);
    if (!headers.isEmpty()) {
      request.headers(headers.toArray(String[]::new));
    }
    if (body == null) {
      request.method(method, HttpRequest.BodyPublishers.noBody());
    } else {
      request.header("Content-Type", "application/json");
      request.method(method, HttpRequest.BodyPublishers.ofString(body.toString()));
    }
    try {
      HttpResponse<String> response =
          client.send(request.build(), HttpResponse.BodyHandlers.ofString());
      JsonNode answer = parse(response.body());
      if (response.statusCode() / 100 != 2 || answer.isMissingNode()) {
        JsonNode cause = answer.has("error") ? answer.path("error") : answer.path("message");
        throw new RemoteException(
            cause.asText(base.getHost() + " answered " + response.statusCode()));
      }
      return answer;
    } catch (IOException e) {
      throw new RemoteException(
          "Cannot reach %s: %s".formatted(base.getAuthority(), Throwables.getRootCause(e)), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RemoteException("The operator is stopping.", e);
    }
  }

  private static JsonNode parse(String body) {
    try {
      return JSON.readTree(body);
    } catch (JsonProcessingException notJson) {
      return MissingNode.getInstance();
    }
  }

  @Override
  public void close() {
    client.shutdownNow();
  }
}
