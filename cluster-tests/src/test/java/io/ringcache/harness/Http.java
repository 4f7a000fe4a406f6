package io.ringcache.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/**
 * Plain HTTP/1.1. Headers are given as name, value, name, value. A body that is cut short is an
 * {@link UncheckedIOException}.
 */
public final class Http {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  /** A whole response. */
  public record Reply(HttpResponse<byte[]> response) {
    public int status() {
      return response.statusCode();
    }

    public byte[] body() {
      return response.body();
    }

    public String text() {
      return new String(body(), UTF_8);
    }

    /** Null if there is none. */
    public String header(String name) {
      return response.headers().firstValue(name).orElse(null);
    }
  }

  private Http() {}

  public static URI loopback(int port) {
    return URI.create("http://127.0.0.1:" + port);
  }

  /** On loopback, if the host is null. */
  static URI at(Network.Host host, int port) {
    return host == null ? loopback(port) : URI.create("http://" + host.address() + ":" + port);
  }

  /** The address of {@code /bucket/key}, encoded as the S3 SDKs do. */
  public static URI object(URI endpoint, String path) {
    return URI.create(endpoint + SdkHttpUtils.urlEncodeIgnoreSlashes(path));
  }

  /** The value of a Range header, from {@code start} up to but not including {@code end}. */
  public static String range(long start, long end) {
    return "bytes=" + start + "-" + (end - 1);
  }

  public static Reply get(URI uri, String... headers) {
    return call("GET", uri, headers);
  }

  public static Reply call(String method, URI uri, String... headers) {
    return new Reply(send(method, uri, BodyHandlers.ofByteArray(), headers));
  }

  /** Returns once the head has arrived. The caller closes the body. */
  public static HttpResponse<InputStream> open(URI uri, String... headers) {
    return send("GET", uri, BodyHandlers.ofInputStream(), headers);
  }

  /** False if the answer is not 200, or if there is none. */
  public static boolean isOk(URI uri) {
    try {
      return get(uri).status() == 200;
    } catch (UncheckedIOException e) {
      return false;
    }
  }

  /** The text of a request, with its target as given, however wrong. */
  public static String rawGet(String target, String... headerLines) {
    StringBuilder text = new StringBuilder("GET " + target + " HTTP/1.1\r\nHost: localhost\r\n");
    for (String line : headerLines) {
      text.append(line).append("\r\n");
    }
    return text + "\r\n";
  }

  /** Sends this very text, and returns all that comes back until the server hangs up. */
  public static String raw(URI endpoint, String request) throws IOException {
    try (Socket socket = new Socket(endpoint.getHost(), endpoint.getPort())) {
      socket.setSoTimeout((int) Waiting.USUAL_LIMIT.toMillis());
      socket.getOutputStream().write(request.getBytes(ISO_8859_1));
      return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }
  }

  private static <T> HttpResponse<T> send(
      String method, URI uri, BodyHandler<T> body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(uri)
            .method(method, HttpRequest.BodyPublishers.noBody())
            .timeout(Waiting.USUAL_LIMIT);
    if (headers.length > 0) {
      request.headers(headers);
    }
    try {
      return CLIENT.send(request.build(), body);
    } catch (IOException e) {
      throw new UncheckedIOException(method + " " + uri, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(e);
    }
  }
}
