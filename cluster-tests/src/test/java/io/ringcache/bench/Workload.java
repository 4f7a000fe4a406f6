package io.ringcache.bench;

import io.ringcache.harness.Content;
import io.ringcache.harness.Http;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A kind of hit. Sizes vary by a fifth either way, and the seed picks them and the names. */
enum Workload {
  SMALL("4k", "4 KiB", 20_000, 4 << 10, 0, 32),
  MEDIUM("128k", "128 KiB", 4_000, 128 << 10, 0, 32),
  RANGES("ranges", "1 MiB ranges", 1, 512 << 20, 1 << 20, 32),
  LARGE("64m", "64 MiB", 4, 64 << 20, 0, 4);

  private static final int RANGE_REQUESTS = 4096;

  /**
   * A workload on disk.
   *
   * @param objects by key
   * @param requests a file with one request a line: a key, and perhaps a range
   */
  record Data(Workload workload, Map<String, Content> objects, Path requests) {}

  final String option;
  final String title;
  final int connections;
  private final int objectCount;
  private final int objectBytes;
  private final int rangeBytes;

  Workload(
      String option,
      String title,
      int objectCount,
      int objectBytes,
      int rangeBytes,
      int connections) {
    this.option = option;
    this.title = title;
    this.objectCount = objectCount;
    this.objectBytes = objectBytes;
    this.rangeBytes = rangeBytes;
    this.connections = connections;
  }

  Data generate(long seed, Path dataFolder, Path workFolder) throws IOException {
    Random random = new Random(31 * seed + option.hashCode());
    Map<String, Content> objects = new LinkedHashMap<>();
    List<String> requests = new ArrayList<>();
    for (int i = 0; i < objectCount; i++) {
      String key = "%s/%02x/%x.bin".formatted(option, random.nextInt(64), random.nextLong());
      Content content = new Content(random.nextLong(), vary(objectBytes, random));
      content.writeTo(dataFolder.resolve(key));
      objects.put(key, content);
      if (rangeBytes == 0) {
        requests.add(key);
      }
      for (int n = 0; rangeBytes > 0 && n < RANGE_REQUESTS; n++) {
        long length = vary(rangeBytes, random);
        long start = random.nextLong(content.size() - length);
        requests.add(key + " " + Http.range(start, start + length));
      }
    }
    Collections.shuffle(requests, random);
    return new Data(this, objects, Files.write(workFolder.resolve(option + ".txt"), requests));
  }

  private static long vary(int bytes, Random random) {
    return Math.round(bytes * random.nextDouble(0.8, 1.2));
  }

  /** As it is typed. */
  @Override
  public String toString() {
    return option;
  }
}
