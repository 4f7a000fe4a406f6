package io.ringcache.worker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.dataport.Mutants;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every damaged request is answered. A fault in the port would hang up without a word. */
class DataPortFuzzTest {
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 3000);
  private static final long SEED = Long.getLong("fuzz.seed", 1);
  private static final List<String> REQUESTS =
      List.of(
          "GET /data/k HTTP/1.1\r\nHost: localhost\r\nRange: bytes=1-70000\r\nIf-Range: \"a\"",
          "HEAD /data/k?partNumber=1&response-expires=0 HTTP/1.0\r\nIf-None-Match: *",
          "GET /data?list-type=2&prefix=k&delimiter=%2F&max-keys=1 HTTP/1.1\r\nHost: [::1]:1",
          "GET /_ringcache/cached/data/k HTTP/1.1\r\nCache-Control: no-cache",
          "PUT /data/k HTTP/1.1\r\nContent-Length: 5\r\nX-Ringcache-Proof: 00");

  @Test
  void noRequestGoesUnanswered(@TempDir Path folder) throws IOException {
    try (var cluster = new InProcessCluster(folder, Duration.ofHours(1), 64L << 20)) {
      cluster.put("k", 100_000);
      Mutants mutants = new Mutants(SEED);
      for (int round = 0; round < ROUNDS; round++) {
        // Empty lines alone are no request yet.
        String request = mutants.of(REQUESTS) + "\r\nLast: header";
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), cluster.port(0))) {
          socket.setSoTimeout(30_000);
          socket.getOutputStream().write((request + "\r\n\r\n").getBytes(ISO_8859_1));
          assertThat(new String(socket.getInputStream().readNBytes(12), ISO_8859_1))
              .as("seed %d, round %d: %s", SEED, round, request)
              .matches("HTTP/1.1 ([234]\\d\\d|501)");
        }
      }
    }
  }
}
