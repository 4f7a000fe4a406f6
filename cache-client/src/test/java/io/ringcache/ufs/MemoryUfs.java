package io.ringcache.ufs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringcache.object.ByteRange;
import io.ringcache.object.ListQuery;
import io.ringcache.object.Listing;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A UFS in memory that records what it is asked. As in S3, an open stream goes on with its own
 * version. Its listing is the plainest one possible, so it also serves as a model for the others.
 */
public final class MemoryUfs implements Ufs {
  private static final Comparator<String> BY_BYTES =
      Comparator.comparing(text -> text.getBytes(UTF_8), Arrays::compareUnsigned);
  private static final String TOKEN_MARK = "after:";

  /** A call of {@link #open}. */
  public record Get(String key, ByteRange range) {}

  /** Runs before each stat, open, list and read. It may block, or throw to fail the call. */
  public interface Hook {
    void before(String operation, String key) throws ReadException;
  }

  private record Stored(ByteBuffer content, ObjectInfo info) {}

  private final NavigableMap<String, Stored> objects = new ConcurrentSkipListMap<>(BY_BYTES);
  private final List<Get> gets = new CopyOnWriteArrayList<>();
  private final AtomicLong versions = new AtomicLong();
  private final AtomicLong bytesSent = new AtomicLong();
  private final AtomicInteger stats = new AtomicInteger();
  private final AtomicInteger openStreams = new AtomicInteger();
  private volatile Hook hook = (operation, key) -> {};
  private volatile boolean closed;

  public ObjectInfo put(String key, byte[] content) {
    return put(key, content, Map.of(), true);
  }

  public ObjectInfo put(
      String key, byte[] content, Map<String, String> headers, boolean cacheable) {
    long version = versions.incrementAndGet();
    Instant modified = Instant.parse("2020-01-01T00:00:00Z").plusSeconds(version);
    var info =
        new ObjectInfo(content.length, "%016x-1".formatted(version), modified, headers, cacheable);
    objects.put(key, new Stored(ByteBuffer.wrap(content.clone()), info));
    return info;
  }

  public void delete(String key) {
    objects.remove(key);
  }

  public void setHook(Hook hook) {
    this.hook = hook;
  }

  public List<Get> gets() {
    return List.copyOf(gets);
  }

  public int stats() {
    return stats.get();
  }

  public long bytesSent() {
    return bytesSent.get();
  }

  public int openStreams() {
    return openStreams.get();
  }

  public boolean isClosed() {
    return closed;
  }

  public void resetCounts() {
    gets.clear();
    stats.set(0);
    bytesSent.set(0);
  }

  @Override
  public ObjectInfo stat(String key) throws ReadException {
    stats.incrementAndGet();
    hook.before("stat", key);
    return find(key, null).info();
  }

  private Stored find(String key, ObjectInfo pin) throws ReadException {
    Stored stored = objects.get(key);
    if (pin != null && (stored == null || !pin.isSameVersion(stored.info()))) {
      throw Failures.changed(key);
    }
    if (stored == null) {
      throw Failures.notFound(key);
    }
    return stored;
  }

  @Override
  public UfsStream open(String key, ByteRange asked, ObjectInfo pin) throws ReadException {
    gets.add(new Get(key, asked));
    hook.before("open", key);
    Stored stored = find(key, pin);
    ByteRange range = asked.before(stored.info().size());
    ByteBuffer rest = stored.content().slice((int) range.start(), (int) range.length());
    openStreams.incrementAndGet();
    return new UfsStream() {
      private boolean open = true;

      @Override
      public ObjectInfo info() {
        return stored.info();
      }

      @Override
      public ByteRange range() {
        return range;
      }

      @Override
      public void readFully(ByteBuffer target) throws ReadException {
        int count = target.remaining();
        Failures.checkFits(count, rest.remaining());
        hook.before("read", key);
        target.put(rest.slice(rest.position(), count));
        rest.position(rest.position() + count);
        bytesSent.addAndGet(count);
      }

      @Override
      public void close() {
        if (open) {
          open = false;
          openStreams.decrementAndGet();
        }
      }
    };
  }

  @Override
  public Listing list(ListQuery query) throws ReadException {
    hook.before("list", query.prefix());
    String token = query.continuationToken();
    if (!token.isEmpty() && !token.startsWith(TOKEN_MARK)) {
      throw new ReadException(Reason.INVALID, "unknown continuation token");
    }
    String after = token.isEmpty() ? query.startAfter() : token.substring(TOKEN_MARK.length());
    TreeSet<String> items = new TreeSet<>(BY_BYTES);
    TreeSet<String> rolledUp = new TreeSet<>();
    for (String key : objects.keySet()) {
      if (key.startsWith(query.prefix())) {
        String delimiter = query.delimiter();
        int at = delimiter.isEmpty() ? -1 : key.indexOf(delimiter, query.prefix().length());
        String item = at < 0 ? key : key.substring(0, at + delimiter.length());
        items.add(item);
        if (at >= 0) {
          rolledUp.add(item);
        }
      }
    }
    List<String> page = items.tailSet(after, false).stream().limit(query.maxKeys()).toList();
    List<Listing.Entry> entries = new ArrayList<>();
    for (String item : page) {
      Stored stored = rolledUp.contains(item) ? null : objects.get(item);
      if (stored != null) {
        ObjectInfo info = stored.info();
        entries.add(new Listing.Entry(item, info.size(), info.etag(), info.lastModified()));
      }
    }
    boolean more = !page.isEmpty() && items.higher(page.getLast()) != null;
    return new Listing(
        entries,
        page.stream().filter(rolledUp::contains).toList(),
        more ? TOKEN_MARK + page.getLast() : null);
  }

  @Override
  public void close() {
    closed = true;
  }
}
