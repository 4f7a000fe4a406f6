package io.ringcache.faults;

import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import java.util.ArrayList;
import java.util.List;

/**
 * One object of the UFS, with every version that it has had. A version's bytes follow from a seed
 * that no other version of any object has, and from their offset.
 */
final class History {
  /** The content is null while the object is deleted. It ended no later than the next one began. */
  private record Version(Content content, long endedNanos) {}

  final String key;
  final Spells ufsFaults = new Spells();
  final Spells changes = new Spells();
  private final CountingS3 ufs;
  private final List<Version> past = new ArrayList<>();
  private Content current;

  History(CountingS3 ufs, String key, long size) {
    this.ufs = ufs;
    this.key = key;
    current = ufs.put(key, size);
  }

  /** A negative size deletes it. */
  synchronized void change(long size) {
    changes.begin();
    Content old = current;
    if (size < 0) {
      ufs.delete(key);
    }
    current = size < 0 ? null : ufs.put(key, size);
    past.add(new Version(old, System.nanoTime()));
    changes.end();
  }

  synchronized long size() {
    return current == null ? 0 : current.size();
  }

  /** What it has been at any time from then until now. Null stands for its absence. */
  synchronized List<Content> since(long nanos) {
    List<Content> versions = new ArrayList<>();
    versions.add(current);
    for (int i = past.size() - 1; i >= 0 && past.get(i).endedNanos() - nanos >= 0; i--) {
      versions.add(past.get(i).content());
    }
    return versions;
  }
}
