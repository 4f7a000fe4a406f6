package io.ringcache.worker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The data port, as seen by clients that no HTTP library would be. */
@Timeout(60)
class DataPortWireTest {
  private static final String MORE = " HTTP/1.1\r\nHost: localhost\r\n";
  private static final String LAST = MORE + "Connection: close\r\n";

  InProcessCluster cluster;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    cluster = new InProcessCluster(folder, Duration.ofHours(1), 256L << 20);
    cluster.ufs.put("k", "<content>".getBytes(ISO_8859_1));
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void pipelinedRequestsAreAnsweredInOrder() throws IOException {
    String pair = "GET /data/k" + MORE + "\r\nHEAD /data/no" + MORE + "\r\n";
    String answers = exchange(pair.repeat(200) + "GET /data/k" + LAST + "\r\n");
    assertThat(answers.replaceAll("(?s)HTTP/1.1 (\\d+).*?\r\n\r\n", "$1"))
        .isEqualTo("200<content>404".repeat(200) + "200<content>");
  }

  @Test
  void anUploadIsRefusedWithoutWaitingForItsBody() throws IOException {
    assertThat(
            exchange("PUT /data/k" + MORE + "Expect: 100-continue\r\nContent-Length: 99\r\n\r\n"))
        .startsWith("HTTP/1.1 405")
        .contains("Connection: close", "read-only");
  }

  @Test
  void aBodyIsNeverTakenForTheNextRequest() throws IOException {
    String inner = "GET /data/k" + LAST + "\r\n";
    String outer = "GET /data/no" + MORE + "Content-Length: " + inner.length();
    assertThat(exchange(outer + "\r\n\r\n" + inner)).doesNotContain("<content>");
  }

  @Test
  void badRequestsAreToldWhy() throws IOException {
    assertThat(exchange("hello\r\n\r\n")).startsWith("HTTP/1.1 400").contains("not HTTP");
    assertThat(exchange("GET /data/%zz" + LAST + "\r\n")).contains(" 400 ", "InvalidURI");
    assertThat(exchange("GET /data/" + "k".repeat(1025) + LAST + "\r\n")).contains("KeyTooLong");
    assertThat(exchange("GET /other/k" + LAST + "\r\n")).contains(" 404 ", "NoSuchBucket");
  }

  @Test
  void aPageOfAnotherSiteCannotReadThroughItsOwnName() throws IOException {
    assertThat(exchange("GET /data/k" + LAST.replace("localhost", "site.example") + "\r\n"))
        .startsWith("HTTP/1.1 403");
  }

  @Test
  void workersHeadersMeanNothingWithoutTheProof() throws IOException {
    assertThat(exchange("GET /data/k" + LAST + "X-Ringcache-Proof: guess\r\n\r\n"))
        .startsWith("HTTP/1.1 403");
    assertThat(exchange("GET /data/k" + LAST + "X-Ringcache-Size: 2\r\n\r\n"))
        .endsWith("<content>");
  }

  @Test
  void stoppingFinishesAReadInFlight() throws Exception {
    byte[] content = cluster.put("big", 30 << 20);
    try (InputStream body = cluster.stream(0, "big")) {
      var stopped =
          CompletableFuture.runAsync(
              () -> cluster.planes.get(0).port().finishReads(Duration.ofMinutes(5)));
      assertThat(body.readAllBytes()).hasSameSizeAs(content);
      stopped.get();
    }
  }

  private String exchange(String requests) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), cluster.port(0))) {
      socket.getOutputStream().write(requests.getBytes(ISO_8859_1));
      return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }
  }
}
