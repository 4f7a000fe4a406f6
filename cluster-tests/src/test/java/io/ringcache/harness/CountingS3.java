package io.ringcache.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.ringcache.config.Hosts;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An S3 bucket of generated objects, in this process, that counts what it sends and fails on
 * demand. As in S3, a response that has begun goes on with its own version.
 *
 * <p>It checks no signatures, and lists keys in Java's order. For the real thing, use the real
 * server, {@code S3Server}.
 */
public final class CountingS3 implements AutoCloseable {
  private static final String BUCKET = "origin";
  private static final Pattern RANGE = Pattern.compile("bytes=(\\d+)-(\\d*)");
  private static final int CHUNK_BYTES = 128 * 1024;

  /** A request for an object. The range is null if there was none. */
  public record Request(String method, String key, String range) {}

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final NavigableMap<String, Content> objects = new ConcurrentSkipListMap<>();
  private final Map<String, Fault> faults = new ConcurrentHashMap<>();
  private final ConcurrentLinkedQueue<Request> requests = new ConcurrentLinkedQueue<>();
  private final AtomicLong bytesSent = new AtomicLong();
  private final AtomicLong seeds = new AtomicLong();

  private volatile Duration latency = Duration.ZERO;
  private volatile double nanosPerByte;

  public CountingS3() {
    this(InetAddress.getLoopbackAddress());
  }

  /** Listens on this address of the host, for clients in another network namespace. */
  public CountingS3(InetAddress address) {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    // Beyond 200, it would hang up after each answer without saying so, as no S3 server does.
    System.setProperty("sun.net.httpserver.maxIdleConnections", "10000");
    try {
      server = HttpServer.create(new InetSocketAddress(address, 0), 1024);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/" + BUCKET, this::handle);
    server.setExecutor(threads);
    server.start();
  }

  public URI endpoint() {
    InetSocketAddress bound = server.getAddress();
    return URI.create(
        "http://" + Hosts.withPort(bound.getAddress().getHostAddress(), bound.getPort()));
  }

  public String ufsUri() {
    return "s3://" + BUCKET;
  }

  public Map<String, String> mountOptions() {
    return Map.of(
        "s3a.accessKeyId", "counting-access",
        "s3a.secretKey", "counting-secret",
        "ringcache.underfs.s3.endpoint", endpoint().toString());
  }

  /** Adds an object, or replaces it with a version that has other bytes. */
  public Content put(String key, long size) {
    Content content = new Content(seeds.incrementAndGet(), size);
    objects.put(key, content);
    return content;
  }

  public void delete(String key) {
    objects.remove(key);
  }

  /** Applies to each request for the key, until {@link #heal}. */
  public <T extends Fault> T inject(String key, T fault) {
    faults.put(key, fault);
    return fault;
  }

  /** Makes every request wait, and every response keep to a rate, as a distant server's do. */
  public void beFar(Duration delay, long bytesPerSecond) {
    latency = delay;
    nanosPerByte = 1e9 / bytesPerSecond;
  }

  public void heal(String key) {
    faults.remove(key);
  }

  /** The bytes of objects that it has sent. */
  public long bytesSent() {
    return bytesSent.get();
  }

  public List<Request> requests() {
    return List.copyOf(requests);
  }

  public void resetCounts() {
    bytesSent.set(0);
    requests.clear();
  }

  /** Without its quotes. */
  public static String etag(Content content) {
    return "%032x-1".formatted(content.seed());
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    String key = exchange.getRequestURI().getPath().replaceFirst("^/" + BUCKET + "/?", "");
    try {
      Thread.sleep(latency);
      if (key.isEmpty()) {
        xml(exchange, 200, BucketListing.xml(objects, exchange.getRequestURI().getRawQuery()));
      } else {
        serve(exchange, key);
      }
    } catch (InterruptedException e) {
      throw new IOException("the server is closing", e);
    }
    // Not on an exception: the server then hangs up, which is how a body is cut.
    exchange.close();
  }

  private void serve(HttpExchange exchange, String key) throws IOException, InterruptedException {
    String range = exchange.getRequestHeaders().getFirst("Range");
    String condition = exchange.getRequestHeaders().getFirst("If-Match");
    requests.add(new Request(exchange.getRequestMethod(), key, range));
    Fault fault = faults.get(key);
    if (fault instanceof Fault.Latency slow) {
      Thread.sleep(slow.delay());
    }
    Content content = objects.get(key);
    Matcher span = RANGE.matcher(range == null || fault instanceof Fault.IgnoreRange ? "" : range);
    if (fault instanceof Fault.Status status) {
      error(exchange, status.status(), status.code());
    } else if (content == null) {
      error(exchange, 404, "NoSuchKey");
    } else if (condition != null
        && !condition.equals('"' + etag(content) + '"')
        && !(fault instanceof Fault.IgnoreCondition)) {
      error(exchange, 412, "PreconditionFailed");
    } else if (!span.matches()) {
      send(exchange, 200, content, 0, content.size(), fault);
    } else if (Long.parseLong(span.group(1)) >= content.size()) {
      error(exchange, 416, "InvalidRange");
    } else {
      long first = Long.parseLong(span.group(1));
      long last = span.group(2).isEmpty() ? Long.MAX_VALUE : Long.parseLong(span.group(2));
      last = Math.min(last, content.size() - 1);
      exchange
          .getResponseHeaders()
          .set("Content-Range", "bytes " + first + "-" + last + "/" + content.size());
      send(exchange, 206, content, first, last + 1, fault);
    }
  }

  private void send(
      HttpExchange exchange, int status, Content content, long start, long end, Fault fault)
      throws IOException, InterruptedException {
    exchange.getResponseHeaders().set("ETag", '"' + etag(content) + '"');
    exchange.getResponseHeaders().set("Last-Modified", "Wed, 01 Jan 2020 00:00:00 GMT");
    exchange.getResponseHeaders().set("Content-Type", "application/octet-stream");
    if (!sendHead(exchange, status, end - start)) {
      return;
    }
    OutputStream body = exchange.getResponseBody();
    long faultAt =
        switch (fault) {
          case Fault.CutAt cut -> Math.clamp(cut.offset(), start, end);
          case Fault.StallAt stall -> Math.clamp(stall.offset(), start, end);
          case null, default -> end;
        };
    write(body, content, start, faultAt);
    if (faultAt < end) {
      if (!(fault instanceof Fault.StallAt stall)) {
        throw new IOException("the body is cut on purpose");
      }
      stall.released().await();
      write(body, content, faultAt, end);
    }
  }

  private void write(OutputStream body, Content content, long start, long end)
      throws IOException, InterruptedException {
    long startNanos = System.nanoTime();
    for (long at = start; at < end; at += CHUNK_BYTES) {
      int count = (int) Math.min(CHUNK_BYTES, end - at);
      long dueNanos = startNanos + (long) ((at - start) * nanosPerByte);
      TimeUnit.NANOSECONDS.sleep(dueNanos - System.nanoTime());
      // Counted first, so that a reader that has the bytes also sees them in the count.
      bytesSent.addAndGet(count);
      body.write(content.bytes(at, count));
    }
    body.flush();
  }

  private static void error(HttpExchange exchange, int status, String code) throws IOException {
    xml(exchange, status, "<Error><Code>" + code + "</Code><Message>No.</Message></Error>");
  }

  private static void xml(HttpExchange exchange, int status, String xml) throws IOException {
    byte[] bytes = xml.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "application/xml");
    if (sendHead(exchange, status, bytes.length)) {
      exchange.getResponseBody().write(bytes);
    }
  }

  /** True if a body must follow. */
  private static boolean sendHead(HttpExchange exchange, int status, long length)
      throws IOException {
    boolean hasBody = length > 0 && !exchange.getRequestMethod().equals("HEAD");
    exchange.getResponseHeaders().set("Content-Length", Long.toString(length));
    exchange.sendResponseHeaders(status, hasBody ? length : -1);
    return hasBody;
  }
}
