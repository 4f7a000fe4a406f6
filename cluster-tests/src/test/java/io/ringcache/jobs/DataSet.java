package io.ringcache.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Service;
import java.util.Map;
import java.util.TreeMap;

/** Objects in one folder of the mount {@code /data}. */
final class DataSet {
  private final CountingS3 ufs;
  private final String folder;
  private final Map<String, Content> files = new TreeMap<>();

  DataSet(CountingS3 ufs, String folder) {
    this.ufs = ufs;
    this.folder = folder;
  }

  DataSet put(String name, long size) {
    files.put(name, ufs.put(folder + "/" + name, size));
    return this;
  }

  /** Adds {@code f0000} and so on. */
  DataSet putMany(int count, long size) {
    for (int i = 0; i < count; i++) {
      put("f%04d".formatted(i), size);
    }
    return this;
  }

  String path() {
    return "/data/" + folder;
  }

  long bytes() {
    return files.values().stream().mapToLong(Content::size).sum();
  }

  /** Reads and checks every file, and returns what that cost the UFS. */
  long ufsBytesToRead(Service worker) {
    long before = ufs.bytesSent();
    files.forEach((name, content) -> content.assertIs(worker.get(path() + "/" + name).body()));
    return ufs.bytesSent() - before;
  }

  void assertCached(Service worker) {
    assertThat(ufsBytesToRead(worker)).as("bytes from the UFS").isZero();
  }
}
