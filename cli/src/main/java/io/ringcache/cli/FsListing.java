package io.ringcache.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ringcache.admin.Table;
import io.ringcache.client.Entry;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Iterator;
import java.util.stream.Stream;

/** Prints a listing as it arrives, so that one of any length takes little memory. */
final class FsListing {
  private FsListing() {}

  static void print(Stream<Entry> entries, ReportFormat.Format format) throws IOException {
    boolean json = format == ReportFormat.Format.JSON;
    try (Writer out = new OutputStreamWriter(new FsOutput(), UTF_8)) {
      out.write(json ? "{\"entries\": [\n" : "");
      for (Iterator<Entry> rest = entries.iterator(); rest.hasNext(); ) {
        Entry entry = rest.next();
        out.write(json ? "  " + json(entry) + (rest.hasNext() ? ",\n" : "\n") : line(entry));
      }
      out.write(json ? "]}\n" : "");
    } catch (FsOutput.ReaderGone e) {
      // As after `| head`, which is no failure.
    }
  }

  private static String line(Entry entry) {
    return "%-20s %14s  %s\n"
        .formatted(
            entry.isFolder() ? "-" : entry.lastModified(),
            entry.isFolder() ? "DIR" : entry.size(),
            Table.printable(entry.path()));
  }

  private static ObjectNode json(Entry entry) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("path", entry.path()).put("folder", entry.isFolder());
    return entry.isFolder()
        ? json
        : json.put("size", entry.size())
            .put("etag", entry.etag())
            .put("lastModified", entry.lastModified().toString());
  }
}
