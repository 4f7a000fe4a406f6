package io.ringcache.membership;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;

/**
 * What has been freed, in ascending order of number. Each worker applies those after the last that
 * it applied.
 *
 * <p>The list stays short by merging its two oldest entries into their common prefix. So a worker
 * that was away for very long drops more than it had to, but never less.
 */
public record Frees(List<Free> entries) {
  public static final Frees NONE = new Frees(List.of());
  static final int MAX_ENTRIES = 128;

  /** Covers the object at {@code exact}, and those whose locations start with {@code prefix}. */
  public record Free(long number, String prefix, String exact) {
    /** Covers a file, or a folder and all that is below it. */
    public static Free of(long number, String location) {
      return new Free(number, location.endsWith("/") ? location : location + "/", location);
    }

    public boolean covers(String location) {
      return location.startsWith(prefix) || location.equals(exact);
    }
  }

  public Frees {
    entries = List.copyOf(entries);
  }

  /** The latest number, or 0. */
  public long last() {
    return entries.isEmpty() ? 0 : entries.getLast().number();
  }

  public List<Free> after(long number) {
    return entries.stream().filter(free -> free.number() > number).toList();
  }

  /** Numbers follow the clock, so that they still rise after etcd has gone back to a snapshot. */
  Frees plus(String location, long nowMillis) {
    Free added = Free.of(Math.max(last() + 1, nowMillis), location);
    List<Free> next = new ArrayList<>(entries);
    next.removeIf(old -> added.covers(old.exact()) && old.prefix().startsWith(added.prefix()));
    next.add(added);
    if (next.size() > MAX_ENTRIES) {
      Free oldest = next.removeFirst();
      Free second = next.getFirst();
      String common = Strings.commonPrefix(oldest.exact(), second.exact());
      next.set(0, new Free(second.number(), common, common));
    }
    return new Frees(next);
  }

  void writeTo(ObjectNode json) {
    ArrayNode list = json.putArray("entries");
    for (Free free : entries) {
      list.addObject()
          .put("number", free.number())
          .put("exact", free.exact())
          .put("prefixAdds", free.prefix().substring(free.exact().length()));
    }
  }

  static Frees fromJson(JsonNode json) {
    List<Free> entries = new ArrayList<>();
    for (JsonNode entry : Json.field(json, "entries", JsonNode::isArray)) {
      String exact = Json.text(entry, "exact");
      entries.add(
          new Free(Json.number(entry, "number"), exact + Json.text(entry, "prefixAdds"), exact));
    }
    return new Frees(entries);
  }
}
