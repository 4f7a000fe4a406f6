package io.ringcache.ufs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Striped;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The sorted names of the large folders that were listed last, so that each page of a listing does
 * not read its folder again.
 *
 * <p>Only names are kept, and only a change to the folder itself can alter them, so its timestamps
 * tell whether they are current. One folder may be over the limit by itself. Thread-safe.
 */
final class FolderCache {
  private static final Logger LOG = LoggerFactory.getLogger(FolderCache.class);

  /** Smaller folders cost less to read than the page that is made from them. */
  private static final int MIN_NAMES = 512;

  private record Snapshot(FileState state, SortedNames names) {}

  private final long maxBytes;
  private final InstantSource clock;
  private final LinkedHashMap<Path, Snapshot> byLastUse = new LinkedHashMap<>(16, 0.75f, true);
  private final LongAdder reads = new LongAdder();
  private final Striped<Lock> turns = Striped.lock(256);
  private long heldBytes;

  FolderCache(long maxBytes, InstantSource clock) {
    this.maxBytes = maxBytes;
    this.clock = clock;
  }

  SortedNames namesOf(OpenFolder folder) throws IOException {
    // Listings that start together would each build a huge folder's names in the heap.
    Lock turn = turns.get(folder.path());
    turn.lock();
    try {
      return findOrRead(folder);
    } finally {
      turn.unlock();
    }
  }

  private SortedNames findOrRead(OpenFolder folder) throws IOException {
    FileState state = folder.state();
    Snapshot known = find(folder.path());
    if (known != null && known.state().equals(state)) {
      return known.names();
    }
    // A name that is added later in the same tick would leave the timestamps as they are.
    boolean settled = state.isSettled(clock.instant());
    SortedNames names = read(folder);
    if (settled && names.size() >= MIN_NAMES) {
      keep(folder.path(), new Snapshot(state, names));
    }
    return names;
  }

  private SortedNames read(OpenFolder folder) {
    reads.increment();
    List<byte[]> names = new ArrayList<>();
    int undecodable = 0;
    for (Path entry : folder.entries()) {
      String name = entry.getFileName().toString();
      if (name.indexOf('\ufffd') < 0 || folder.path().resolve(name).equals(entry)) {
        names.add(name.getBytes(UTF_8));
      } else {
        undecodable++;
      }
    }
    if (undecodable > 0) {
      LOG.warn(
          "{} names in {} are not UTF-8, so no key can name them",
          undecodable,
          folder.path().toUri());
    }
    return new SortedNames(names);
  }

  private synchronized @Nullable Snapshot find(Path folder) {
    return byLastUse.get(folder);
  }

  private synchronized void keep(Path folder, Snapshot snapshot) {
    Snapshot replaced = byLastUse.put(folder, snapshot);
    heldBytes +=
        snapshot.names().heapBytes() - (replaced == null ? 0 : replaced.names().heapBytes());
    // A folder that is over the limit by itself is the one that must not be read for each page, so
    // the smaller ones make way first, and it goes only for another of its kind.
    evict(folder, candidate -> candidate.names().heapBytes() <= maxBytes);
    if (snapshot.names().heapBytes() > maxBytes) {
      evict(folder, candidate -> true);
    }
  }

  private void evict(Path spared, Predicate<Snapshot> mayGo) {
    var oldestFirst = byLastUse.entrySet().iterator();
    while (heldBytes > maxBytes && oldestFirst.hasNext()) {
      var entry = oldestFirst.next();
      if (!entry.getKey().equals(spared) && mayGo.test(entry.getValue())) {
        heldBytes -= entry.getValue().names().heapBytes();
        oldestFirst.remove();
      }
    }
  }

  synchronized void clear() {
    byLastUse.clear();
    heldBytes = 0;
  }

  long reads() {
    return reads.sum();
  }
}
