package io.ringcache.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringcache.client.CacheClient;
import io.ringcache.client.CacheObject;
import io.ringcache.harness.Http;
import io.ringcache.harness.Service;
import io.ringcache.object.ReadException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Random;

/**
 * Makes one random read after another: ranges, whole objects and listings, by S3 and by the client.
 */
record Reader(Scene scene, CacheClient client, Checker checker, Random random) {
  private static final Spells NEVER = new Spells();

  /** Reads one object through one entrance, at least once. */
  void readFor(Duration time) {
    History object = scene.objects.get(random.nextInt(scene.objects.size()));
    Scene.Node node = scene.workers.get(random.nextInt(scene.workers.size()));
    boolean byClient = random.nextInt(4) == 0;
    long endNanos = System.nanoTime() + time.toNanos();
    do {
      readOnce(object, node, byClient || node.down().anySince(System.nanoTime()));
    } while (System.nanoTime() - endNanos < 0);
  }

  private void readOnce(History object, Scene.Node node, boolean byClient) {
    boolean whole = random.nextInt(8) == 0;
    long start = whole ? 0 : random.nextLong(object.size() + 1);
    long end =
        whole
            ? Long.MAX_VALUE
            : start + 1 + random.nextInt(random.nextInt(16) == 0 ? 150_000 : 3000);
    Checker.Read read =
        byClient
            ? new Checker.Read("the client", NEVER, object)
            : new Checker.Read(node.service().toString(), node.down(), object);
    try {
      if (random.nextInt(400) == 0) {
        list(read, byClient ? null : node.service());
      } else if (byClient) {
        readByClient(read, start, end);
      } else {
        readByS3(read, node.service(), start, end);
      }
    } catch (ReadException e) {
      if (e.reason() == ReadException.Reason.NOT_FOUND) {
        checker.absent(read);
      } else {
        checker.failed(read, e.toString());
      }
    } catch (IOException | UncheckedIOException e) {
      checker.failed(read, e.toString());
    }
  }

  private void list(Checker.Read read, Service worker) throws IOException {
    String key = read.object().key;
    String folder = key.substring(0, key.indexOf('/') + 1);
    if (worker == null) {
      checker.listed(
          read,
          client.list("/data/" + folder).anyMatch(entry -> entry.path().equals("/data/" + key)));
      return;
    }
    Http.Reply reply = Http.get(URI.create(worker.uri("/data") + "?list-type=2&prefix=" + folder));
    if (reply.status() != 200) {
      throw new IOException(reply.text());
    }
    checker.listed(read, reply.text().contains("<Key>" + key + "</Key>"));
  }

  private void readByClient(Checker.Read read, long start, long end) throws IOException {
    CacheObject object = client.open("/data/" + read.object().key);
    byte[] body = new byte[(int) Math.max(0, Math.min(end, object.info().size()) - start)];
    if (body.length > 0 && object.read(start, ByteBuffer.wrap(body)) != body.length) {
      body = new byte[0];
    }
    checker.served(read, object.info().etag(), start, end, body);
  }

  // The JDK's older client costs a third of the CPU time of its newer one.
  private void readByS3(Checker.Read read, Service worker, long start, long end)
      throws IOException {
    var call =
        (HttpURLConnection)
            worker.uri("/data/" + read.object().key).toURL().openConnection(Proxy.NO_PROXY);
    call.setReadTimeout((int) Checker.DEADLINE.toMillis());
    if (end != Long.MAX_VALUE) {
      call.setRequestProperty("Range", Http.range(start, end));
    }
    int status = call.getResponseCode();
    byte[] body;
    try (InputStream in = status < 400 ? call.getInputStream() : call.getErrorStream()) {
      body = in == null ? new byte[0] : in.readAllBytes();
    }
    if (body.length != call.getContentLength()) {
      throw new IOException("the body was cut");
    }
    switch (status) {
      case 200, 206 ->
          checker.served(read, call.getHeaderField("ETag").replace("\"", ""), start, end, body);
      case 404 -> checker.absent(read);
      case 416 -> checker.pastTheEnd(read, start);
      default -> throw new IOException(status + " " + new String(body, UTF_8));
    }
  }
}
