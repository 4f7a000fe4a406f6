package io.ringcache.readpath;

import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Http;
import io.ringcache.harness.Service;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Steps that the read path's scenarios share. Their bucket is {@code data}. */
final class Reads {
  static final int KIB = 1 << 10;
  static final int MIB = 1 << 20;
  static final String READ_BYTES = "ringcache_read_bytes_total";
  static final String UFS_BYTES = "ringcache_ufs_bytes_total";
  static final String FALLBACKS = "ringcache_ufs_fallback_total";
  static final String USED_BYTES = "ringcache_cache_used_bytes";

  interface Client {
    void run() throws Exception;
  }

  private Reads() {}

  /** Objects of slightly different sizes, by path. */
  static Map<String, Content> putMany(CountingS3 ufs, String prefix, int count, long size) {
    Map<String, Content> objects = new LinkedHashMap<>();
    for (int i = 0; i < count; i++) {
      objects.put("/data/" + prefix + i, ufs.put(prefix + i, size + i));
    }
    return objects;
  }

  static long totalBytes(Map<String, Content> objects) {
    return objects.values().stream().mapToLong(Content::size).sum();
  }

  static void assertServes(Service worker, Map<String, Content> objects) throws IOException {
    for (Map.Entry<String, Content> object : objects.entrySet()) {
      assertServes(worker.uri(object.getKey()), object.getValue());
    }
  }

  static void assertServes(URI uri, Content content) throws IOException {
    try (InputStream body = openWhole(uri, content)) {
      content.assertRange(0, content.size(), body);
      body.readAllBytes();
    }
  }

  static InputStream openWhole(URI uri, Content content) throws IOException {
    var response = Http.open(uri);
    long length = response.headers().firstValueAsLong("Content-Length").orElse(-1);
    if (response.statusCode() != 200 || length != content.size()) {
      response.body().close();
      throw new AssertionError(
          uri + " gave " + response.statusCode() + " and " + length + " bytes, for " + content);
    }
    return response.body();
  }

  /** Runs each client on a thread of its own, and fails with the first of them that fails. */
  static void together(int count, IntFunction<Client> clients) throws InterruptedException {
    ExecutorService threads = Executors.newFixedThreadPool(count);
    try {
      List<Future<?>> running = new ArrayList<>();
      for (Client client : IntStream.range(0, count).mapToObj(clients).toList()) {
        running.add(
            threads.submit(
                () -> {
                  client.run();
                  return null;
                }));
      }
      for (Future<?> each : running) {
        each.get();
      }
    } catch (ExecutionException e) {
      throw new AssertionError("a client failed: " + e.getCause(), e.getCause());
    } finally {
      threads.shutdownNow();
    }
  }
}
