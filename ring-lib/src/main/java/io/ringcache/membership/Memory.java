package io.ringcache.membership;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.MoreExecutors;
import io.ringcache.config.ConfigException;
import io.ringcache.config.PrivateFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A worker's signed copy, on disk, of the last ring and the lasting records. It is written on a
 * thread of its own, which keeps only the latest request, so a busy disk delays no change of ring.
 */
final class Memory {
  private static final Logger LOG = LoggerFactory.getLogger(Memory.class);
  private static final String NAME = "cluster-state";

  /** {@code worker} is the UUID under which it was saved. */
  record Saved(Records records, ClusterView view, Optional<UUID> worker) {}

  private final Path file;
  private final Signer signer;
  private final ThreadPoolExecutor writer =
      new ThreadPoolExecutor(
          0,
          1,
          10,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(1),
          Thread.ofPlatform().daemon().name("ring-save").factory(),
          new ThreadPoolExecutor.DiscardOldestPolicy());
  private byte[] written = new byte[0];
  private boolean failing;

  Memory(Path folder, Signer signer) {
    file = folder.resolve(NAME);
    this.signer = signer;
  }

  /** Empty if there is no copy, or it is damaged, or it is another cluster's. */
  Optional<Saved> load() {
    try {
      JsonNode json = signer.read(NAME, Files.readAllBytes(file));
      Map<String, Optional<Records.Item>> items = new HashMap<>();
      for (Map.Entry<String, JsonNode> record : json.path("records").properties()) {
        Content content = Content.fromJson(record.getKey(), record.getValue());
        items.put(record.getKey(), Optional.of(new Records.Item(content, 0, 0)));
      }
      byte[] ring = Json.text(json, "ring").getBytes(StandardCharsets.UTF_8);
      return Optional.of(
          new Saved(
              Records.EMPTY.with(items),
              ClusterView.fromAnnouncement(ring),
              Optional.of(UUID.fromString(Json.text(json, "worker")))));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (Json.UnknownVersionException e) {
      throw new ConfigException(
          "Cannot use %s: %s. Run the release that wrote it, or delete it."
              .formatted(file, e.getMessage()),
          e);
    } catch (IOException | IllegalArgumentException e) {
      LOG.warn("Ignoring the last ring in {}: {}", file, e.getMessage());
      return Optional.empty();
    }
  }

  void save(Records records, ClusterView view, UUID worker) {
    writer.execute(() -> write(records, view, worker));
  }

  /** Finishes the last save. */
  void close() {
    MoreExecutors.shutdownAndAwaitTermination(writer, Duration.ofSeconds(10));
  }

  // A failure is only logged: a full disk must not stop the ring from being followed.
  private void write(Records records, ClusterView view, UUID worker) {
    ObjectNode json = Json.document().put("worker", worker.toString());
    json.put("ring", new String(view.toAnnouncement(), StandardCharsets.UTF_8));
    ObjectNode lasting = json.putObject("records");
    records
        .items()
        .forEach(
            (key, item) -> {
              if (item.lease() == 0 && !(item.content() instanceof Content.Unreadable)) {
                lasting.set(key, Content.toJson(item.content()));
              }
            });
    byte[] bytes = signer.write(NAME, json);
    try {
      if (!Arrays.equals(bytes, written)) {
        PrivateFiles.replace(file, bytes);
        written = bytes;
      }
      failing = false;
    } catch (IOException e) {
      if (!failing) {
        LOG.warn("Cannot save the ring in {}: {}", file, e.toString());
      }
      failing = true;
    }
  }
}
