package io.ringcache.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ringcache.admin.Report;
import io.ringcache.admin.Sizes;
import io.ringcache.admin.Table;
import io.ringcache.client.Stripe;
import io.ringcache.object.ObjectInfo;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the {@code fs} commands report. */
final class FsReports {
  private FsReports() {}

  private static ObjectNode about(String path) {
    return JsonNodeFactory.instance.objectNode().put("path", path);
  }

  /** A folder has no info. */
  record Stat(String path, @Nullable ObjectInfo info) implements Report {
    @Override
    public String text() {
      Table table = new Table("Path", path);
      table.add("Type", info == null ? "folder" : "file");
      if (info != null) {
        table.add("Size", Long.toString(info.size()));
        table.add("ETag", info.etag());
        table.add("Modified", info.lastModified().toString());
        new TreeMap<>(info.headers()).forEach(table::add);
      }
      return table.toString();
    }

    @Override
    public JsonNode json() {
      ObjectNode json = about(path).put("folder", info == null);
      if (info != null) {
        json.put("size", info.size()).put("etag", info.etag());
        json.put("lastModified", info.lastModified().toString());
        new TreeMap<>(info.headers()).forEach(json.putObject("headers")::put);
      }
      return json;
    }
  }

  record Location(String path, List<Stripe> stripes) implements Report {
    @Override
    public String text() {
      Table table = new Table("Offset", "Length", "WorkerID", "Host", "Status");
      for (Stripe stripe : stripes) {
        table.add(
            Long.toString(stripe.offset()),
            Long.toString(stripe.length()),
            stripe.workerId().toString(),
            stripe.address(),
            status(stripe));
      }
      return table.toString();
    }

    @Override
    public JsonNode json() {
      ObjectNode json = about(path);
      ArrayNode list = json.putArray("stripes");
      for (Stripe stripe : stripes) {
        list.addObject()
            .put("offset", stripe.offset())
            .put("length", stripe.length())
            .put("workerId", stripe.workerId().toString())
            .put("address", stripe.address())
            .put("status", status(stripe));
      }
      return json;
    }

    private static String status(Stripe stripe) {
      return stripe.online() ? "ONLINE" : "OFFLINE";
    }
  }

  /** Totals, to which many threads add. It is read when they have ended. */
  static final class Cached implements Report {
    private final String path;
    private long whole;
    private long partial;
    private long absent;
    private long totalBytes;
    private long cachedBytes;

    Cached(String path) {
      this.path = path;
    }

    /** Returns the size of all the files so far. */
    synchronized long add(long size, long cached) {
      if (cached == size) {
        whole++;
      } else if (cached > 0) {
        partial++;
      } else {
        absent++;
      }
      cachedBytes += cached;
      totalBytes += size;
      return totalBytes;
    }

    @Override
    public String text() {
      long percent = cachedBytes == totalBytes ? 100 : (long) (100.0 * cachedBytes / totalBytes);
      Table table = new Table("Path", path);
      table.add("Files", Long.toString(whole + partial + absent));
      table.add("Fully cached", Long.toString(whole));
      table.add("Partly cached", Long.toString(partial));
      table.add("Not cached", Long.toString(absent));
      table.add(
          "Cached bytes",
          "%s of %s (%d%%)"
              .formatted(Sizes.rounded(cachedBytes), Sizes.rounded(totalBytes), percent));
      return table.toString();
    }

    @Override
    public JsonNode json() {
      return about(path)
          .put("files", whole + partial + absent)
          .put("fullyCached", whole)
          .put("partlyCached", partial)
          .put("notCached", absent)
          .put("totalBytes", totalBytes)
          .put("cachedBytes", cachedBytes);
    }
  }
}
