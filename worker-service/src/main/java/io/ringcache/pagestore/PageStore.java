package io.ringcache.pagestore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A bounded cache of pages on local disks. docs/page-store.md describes its files and limits.
 *
 * <p>Look-ups take no lock and do no I/O, so an event loop may call them. Whatever blocks says so.
 * One background thread scrubs, and deletes the evicted segments that a reader was last to leave.
 */
public final class PageStore implements Closeable {
  public static final long MIN_CAPACITY_BYTES = 1 << 20;
  public static final int MAX_PAGE_BYTES = 1 << 30;

  private static final Logger LOG = LoggerFactory.getLogger(PageStore.class);
  private static final int MAX_FOLDERS = 256;
  private static final long MAX_PAGES = 1 << 28;

  // A page takes up to 80 bytes of heap, and the index may have half of the heap.
  private static final int HEAP_BYTES_PER_PAGE = 160;

  /** A cache folder, and the most that the store's segments may take in it. */
  public record Folder(Path path, long capacityBytes) {
    public Folder {
      if (capacityBytes < MIN_CAPACITY_BYTES) {
        throw new IllegalArgumentException(
            "the cache folder " + path + " needs at least 1MB, not " + capacityBytes + " bytes");
      }
    }
  }

  private final PageIndex index;
  private final List<Volume> volumes;
  private final LongSupplier clockMillis;
  private final long capacityBytes;
  private final AtomicLong corruptPages = new AtomicLong();
  private final Scrubber scrubber = new Scrubber(this, this::sealedSegments);

  // Its queue holds the scrub, and at most one task for each evicted segment.
  private final ScheduledExecutorService janitor =
      new ScheduledThreadPoolExecutor(1, Thread.ofPlatform().name("page-store").daemon().factory());

  private PageStore(PageIndex index, List<Volume> volumes, LongSupplier clockMillis) {
    this.index = index;
    this.volumes = volumes;
    this.clockMillis = clockMillis;
    capacityBytes = volumes.stream().mapToLong(Volume::capacityBytes).sum();
  }

  /** Locks the folders and reads their indexes. A failure names the folder and the cause. */
  public static PageStore open(List<Folder> folders) throws IOException {
    long maxPages = Math.min(Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_PAGE, MAX_PAGES);
    PageStore store = open(folders, maxPages, () -> System.nanoTime() / 1_000_000);
    var unused = store.janitor.scheduleWithFixedDelay(store::scrub, 60, 1, SECONDS);
    return store;
  }

  /** Opens a store that scrubs only when it is told to. */
  static PageStore open(List<Folder> folders, long maxPages, LongSupplier clockMillis)
      throws IOException {
    if (folders.isEmpty() || folders.size() > MAX_FOLDERS) {
      throw new IllegalArgumentException(
          "the page store takes 1 to " + MAX_FOLDERS + " folders, not " + folders.size());
    }
    double totalBytes = folders.stream().mapToDouble(Folder::capacityBytes).sum();
    PageIndex index = new PageIndex();
    List<Volume> volumes = new ArrayList<>();
    for (Folder folder : folders) {
      Volume.Limits limits =
          new Volume.Limits(
              folder.capacityBytes(),
              Math.max(1, (long) (maxPages * (folder.capacityBytes() / totalBytes))),
              PageIndex.MAX_SEGMENTS / folders.size());
      try {
        volumes.add(new Volume(new CacheDirectory(folder.path()), limits, index, clockMillis));
        volumes.getLast().recover();
      } catch (IOException e) {
        closeAll(volumes);
        throw new IOException("Cannot use the cache folder " + folder.path() + ": " + cause(e), e);
      }
    }
    return new PageStore(index, List.copyOf(volumes), clockMillis);
  }

  /** The page at this offset of the object, if it is cached. The caller must release it. */
  public @Nullable Page get(StoredObject object, long offset) {
    PageKey key = object.key(offset);
    // A segment that refuses a hold was evicted just now, but the page may have been carried on.
    for (int attempt = 0; attempt < 2; attempt++) {
      PageIndex.Ref ref = index.find(key);
      if (ref == null) {
        return null;
      }
      if (ref.segment().tryRetain()) {
        ref.segment().records().countUse(ref.record());
        return new Page(this, ref.segment(), ref.record());
      }
    }
    return null;
  }

  /** Unlike {@link #get}, this does not count as a use of the page. */
  public boolean contains(StoredObject object, long offset) {
    return find(object, offset) != null;
  }

  PageIndex.@Nullable Ref find(StoredObject object, long offset) {
    return index.find(object.key(offset));
  }

  /** What is cached of a range that starts at a page, and ends at a page or the object's end. */
  public long cachedBytes(StoredObject object, long start, long end, int pageBytes) {
    long cached = 0;
    for (long offset = start; offset < end; offset += pageBytes) {
      cached += contains(object, offset) ? Math.min(pageBytes, end - offset) : 0;
    }
    return cached;
  }

  /** A hint: it compares 64-bit hashes. */
  public boolean containsAnyVersion(String location, long offset) {
    return index.hasAnyVersion(PageKey.slotHash(Xxh3.of(location.getBytes(UTF_8)), offset));
  }

  /**
   * Blocks. Stores the buffer's remaining bytes, without moving its position, unless the page is
   * cached already. False if no disk can take it.
   */
  public boolean put(StoredObject object, long offset, ByteBuffer data) {
    return put(object, offset, data, Xxh3.of(data));
  }

  /** What became of another worker's copy of a page. */
  public enum Copy {
    STORED,
    DAMAGED,
    NO_ROOM
  }

  /** Like {@link #put}, unless the bytes do not match the checksum that they were sent with. */
  public Copy putCopy(StoredObject object, long offset, ByteBuffer data, long checksum) {
    if (Xxh3.of(data) != checksum) {
      return Copy.DAMAGED;
    }
    return put(object, offset, data, checksum) ? Copy.STORED : Copy.NO_ROOM;
  }

  private boolean put(StoredObject object, long offset, ByteBuffer data, long checksum) {
    if (offset < 0 || data.remaining() > Math.min(object.size() - offset, MAX_PAGE_BYTES)) {
      throw new IllegalArgumentException(
          data.remaining() + " bytes at offset " + offset + " are not a page of " + object);
    }
    PageKey key = object.key(offset);
    IndexLog.Entry entry = new IndexLog.Entry(key, object, offset, data.remaining(), checksum);
    ByteBuffer encoded = entry.encode();
    int first = preferredVolume(key);
    // A pending interrupt would close the segment's channels as soon as they were used.
    boolean interrupted = Thread.interrupted();
    try {
      for (int i = 0; i < volumes.size(); i++) {
        if (volumes.get((first + i) % volumes.size()).put(entry, encoded, data)) {
          return true;
        }
      }
      return false;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * A given page is still served, but is the first to go. The mark does not outlast a restart.
   * Returns whether it changed.
   */
  public boolean setGiven(StoredObject object, long offset, boolean given) {
    PageIndex.Ref ref = find(object, offset);
    return ref != null && ref.segment().records().setGiven(ref.record(), given);
  }

  /**
   * Blocks. Shows the visitor every page that stays cached throughout, some perhaps twice, a
   * segment at a time and with no lock held. It stops, and returns false, if the visitor does.
   */
  public boolean walk(Predicate<List<StoredPage>> visitor) throws IOException {
    for (Volume volume : volumes) {
      LogWalk walk = new LogWalk(volume, index);
      for (List<StoredPage> pages = walk.nextPages(); pages != null; pages = walk.nextPages()) {
        if (!visitor.test(pages)) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * Blocks. Drops every page whose location starts with the prefix or equals the other, so that no
   * restart brings it back. Returns how many bytes those were.
   */
  public long dropUnder(String locationPrefix, String exactLocation) {
    Predicate<String> doomed =
        name -> name.startsWith(locationPrefix) || name.equals(exactLocation);
    long droppedBytes = 0;
    for (Volume volume : volumes) {
      try {
        droppedBytes += new LogWalk(volume, index).dropAll(doomed);
      } catch (IOException e) {
        throw new UncheckedIOException(
            "Cannot free pages in " + volume.directory().segments() + ": " + cause(e), e);
      }
    }
    return droppedBytes;
  }

  /** An empty set of pages to keep an eye on. The caller must close it. */
  public PageWatch watch() {
    return index.watch();
  }

  /** Spreads pages over the folders in proportion to their capacities. */
  private int preferredVolume(PageKey key) {
    long point = Math.floorMod(key.slotHash(), capacityBytes);
    int volume = 0;
    while (point >= volumes.get(volume).capacityBytes()) {
      point -= volumes.get(volume++).capacityBytes();
    }
    return volume;
  }

  /** The bytes of the cached pages, without the logs and the padding. */
  public long usedBytes() {
    return index.liveBytes();
  }

  public long capacityBytes() {
    return capacityBytes;
  }

  /** About how many bytes of pages fit. The rest goes to logs, and to room for eviction's work. */
  public long usableBytes() {
    return capacityBytes / 20 * 19;
  }

  /** Blocks. The part of the capacity that pages take which are neither given nor dropped. */
  public double neededShare() {
    return (double) volumes.stream().mapToLong(Volume::neededBytes).sum() / capacityBytes;
  }

  /** Blocks. The folders are numbered as they were given. */
  public DiskCondition condition(int folder) {
    return volumes.get(folder).condition();
  }

  public long evictedBytes() {
    return volumes.stream().mapToLong(Volume::evictedBytes).sum();
  }

  public long corruptPages() {
    return corruptPages.get();
  }

  /** The identity of the worker that last used this cache, from the first folder that has one. */
  public Optional<UUID> stamp() {
    return volumes.stream().flatMap(volume -> volume.directory().stamp().stream()).findFirst();
  }

  /** Blocks. Stamps every folder, so that the identity outlasts any one disk. */
  public void stamp(UUID id) throws IOException {
    for (Volume volume : volumes) {
      volume.directory().stamp(id);
    }
  }

  /** A private folder, under the store's lock, where the worker may keep small files. */
  public Path stateFolder() {
    return volumes.getFirst().directory().state();
  }

  /** Blocks. Pages that are still held stay readable until they are released. */
  @Override
  public void close() {
    janitor.shutdown();
    closeAll(volumes);
  }

  long nowMillis() {
    return clockMillis.getAsLong();
  }

  /** What the segment files are charged against the capacity. */
  long diskBytes() {
    return volumes.stream().mapToLong(Volume::diskBytes).sum();
  }

  void scrub() {
    scrubber.step();
  }

  /** Blocks. Checks a page of a held segment, and drops it if it is damaged or unreadable. */
  boolean check(Segment segment, int record) {
    String damage;
    try {
      segment.reopenIfClosed();
      if (segment.matchesChecksum(record)) {
        return true;
      }
      damage = "its checksum does not match";
    } catch (IOException e) {
      damage = cause(e);
    }
    // A failing disk can damage millions of pages, so ever fewer of them are logged.
    if (index.drop(segment, record) && Long.bitCount(corruptPages.incrementAndGet()) == 1) {
      LOG.warn(
          "Dropped a page of {}: {} ({} so far)", segment.files().data(), damage, corruptPages);
    }
    return false;
  }

  void release(Segment segment) {
    if (segment.release()) {
      try {
        janitor.execute(segment::dispose);
      } catch (RejectedExecutionException closed) {
        segment.dispose();
      }
    }
  }

  private List<Segment> sealedSegments() {
    List<Segment> segments = new ArrayList<>();
    volumes.forEach(volume -> segments.addAll(volume.sealedSegments()));
    return segments;
  }

  private static void closeAll(List<Volume> volumes) {
    for (Volume volume : volumes) {
      try {
        volume.close();
      } catch (IOException e) {
        LOG.warn("Cannot unlock {}: {}", volume.directory().segments(), e.toString());
      }
    }
  }

  /** Some of the JDK's exceptions give only a path as their message. */
  private static String cause(IOException e) {
    return switch (e) {
      case AccessDeniedException denied -> "no permission to write " + denied.getFile();
      case FileAlreadyExistsException exists -> exists.getFile() + " is not a folder";
      case NoSuchFileException missing -> missing.getFile() + " cannot be found or created";
      case EOFException truncated -> "the file is too short";
      default -> String.valueOf(e.getMessage());
    };
  }
}
