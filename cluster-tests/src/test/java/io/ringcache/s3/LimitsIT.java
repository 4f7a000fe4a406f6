package io.ringcache.s3;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Fault;
import io.ringcache.harness.Http;
import io.ringcache.harness.ProcessUse;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import io.ringcache.s3.Certificates.Issued;
import io.ringcache.s3.Certificates.KeyForm;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.net.SocketFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The S3 port's limits on connections and on time. */
class LimitsIT {
  private static final int MIB = 1 << 20;
  private static final int CROWD = 5000;
  private static final int STALLED_READERS = 1000;

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void aConnectionOverTheLimitIsToldToSlowDown() throws IOException {
    Service worker = new Cluster(sandbox).set("s3.max.connections", 3).start(1).worker(0);
    List<Socket> held = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      held.add(connect(worker, SocketFactory.getDefault(), Http.rawGet("/")));
      assertThat(held.getLast().getInputStream().read()).isEqualTo('H');
    }
    String request = Http.rawGet("/", "Connection: close");

    assertThat(Http.raw(worker.endpoint(), request)).contains(" 503 ", "s3.max.connections");

    held.getFirst().close();
    Waiting.await("room").until(() -> Http.raw(worker.endpoint(), request).contains(" 200 "));
  }

  @Test
  void aClientThatTakesTooLongIsLetGoButOneThatWaitsForTheUfsIsNot() throws Exception {
    Cluster cluster = new Cluster(sandbox).set("s3.idle.timeout", "1s").start(1);
    Service worker = cluster.worker(0);
    CountingS3 ufs = cluster.mountCountingS3("data");
    Content slow = ufs.put("slow", 100);
    ufs.inject("slow", new Fault.Latency(Duration.ofSeconds(3)));
    Content large = ufs.put("large", 64 * MIB);
    Socket stalled = connect(worker, SocketFactory.getDefault(), Http.rawGet("/data/large"));

    assertThat(Http.raw(worker.endpoint(), "")).isEmpty();
    assertThat(Http.raw(worker.endpoint(), Http.rawGet("/"))).startsWith("HTTP/1.1 200");
    assertThat(Http.raw(worker.endpoint(), "GET / HTTP/1.1\r\nHo")).contains("RequestTimeout");
    assertThat(Http.raw(worker.endpoint(), Http.rawGet("/data/slow")))
        .endsWith(new String(slow.bytes(0, 100), ISO_8859_1));
    assertThat(Http.raw(worker.endpoint(), Http.rawGet("/", "Big: " + "x".repeat(17_000))))
        .contains(" 400 ", "over 16384 bytes");
    assertThat((long) stalled.getInputStream().readAllBytes().length).isLessThan(large.size());
  }

  @ParameterizedTest(name = "TLS: {0}")
  @ValueSource(booleans = {false, true})
  @EnabledOnOs(OS.LINUX)
  void thousandsOfIdleAndSlowConnectionsHoldNobodyUp(boolean tls) throws IOException {
    Cluster cluster = new Cluster(sandbox).set("s3.anonymous", true);
    CountingS3 ufs = cluster.mountCountingS3("data");
    Content content = ufs.put("large", 32 * MIB);
    SocketFactory sockets = tls ? turnOnTls(cluster) : SocketFactory.getDefault();
    // Half of the stripes are another worker's, so that many of the stalled reads are forwarded.
    cluster.set("ring.stripe.size", "4MB").newWorker().launch();
    Service worker = cluster.newWorker();
    ProcessBuilder capped = worker.command();
    capped
        .environment()
        .merge("RINGCACHE_OPTS", " -Xmx256m -XX:MaxDirectMemorySize=128m", String::concat);
    worker.launch(capped);
    Waiting.await("a first read")
        .ignoreExceptions()
        .untilAsserted(() -> content.assertIs(read(worker, sockets)));

    long kernelBytes = ProcessUse.tcpBytesOfHost();
    for (int i = 0; i < STALLED_READERS; i++) {
      Socket reader = connect(worker, sockets, Http.rawGet("/data/large"));
      assertThat(reader.getInputStream().read()).isEqualTo('H');
    }
    // The start of a TLS record, or nearly all the head that a request may have.
    String begun = tls ? "\026\003\001" : "GET /data/large HTTP/1.1\r\nA: " + "a".repeat(15_000);
    for (int i = STALLED_READERS; i < CROWD; i++) {
      connect(worker, SocketFactory.getDefault(), i % 2 == 0 ? "" : begun);
    }

    assertThat(ProcessUse.tcpBytesOfHost() - kernelBytes).isLessThan(1536L * MIB);
    for (int i = 0; i < 3; i++) {
      content.assertIs(read(worker, sockets));
    }
    long bytes = ProcessUse.anonymousBytes(worker.process().pid());
    System.out.printf("With TLS %s, the worker has %d MiB of its own%n", tls, bytes / MIB);
    assertThat(worker.process().log()).doesNotContain("ERROR", "OutOf");
  }

  private SocketFactory turnOnTls(Cluster cluster) {
    Certificates authority = new Certificates(sandbox, "authority");
    Issued issued = authority.issue("worker", "IP:127.0.0.1", KeyForm.EC_SEC1);
    cluster.set("tls.cert.file", issued.certificate()).set("tls.key.file", issued.key());
    return authority.trusting().getSocketFactory();
  }

  private byte[] read(Service worker, SocketFactory sockets) throws IOException {
    try (Socket socket = sockets.createSocket("127.0.0.1", worker.endpoint().getPort())) {
      socket.setSoTimeout((int) Waiting.USUAL_LIMIT.toMillis());
      String request = Http.rawGet("/data/large", "Connection: close");
      socket.getOutputStream().write(request.getBytes(ISO_8859_1));
      InputStream in = socket.getInputStream();
      StringBuilder head = new StringBuilder();
      while (!head.toString().endsWith("\r\n\r\n")) {
        int next = in.read();
        assertThat(next).as("after %s", head).isNotNegative();
        head.append((char) next);
      }
      return in.readAllBytes();
    }
  }

  private Socket connect(Service worker, SocketFactory sockets, String sent) throws IOException {
    Socket socket = sandbox.own(sockets.createSocket());
    socket.setReceiveBufferSize(16 * 1024);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout((int) Waiting.USUAL_LIMIT.toMillis());
    socket.connect(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), worker.endpoint().getPort()));
    socket.getOutputStream().write(sent.getBytes(ISO_8859_1));
    return socket;
  }
}
