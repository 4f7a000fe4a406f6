package io.ringcache.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringcache.config.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/** The files that {@code local} serves when it is given no source. */
final class Sample {
  private static final int SHARDS = 12;
  private static final int SHARD_BYTES = 1 << 20;
  private static final int TABLE_ROWS = 10_000;

  private Sample() {}

  /** Writes only what is missing: a rewritten file would be a new version, and so a miss. */
  static void fill(Path folder) throws IOException {
    Path greeting = folder.resolve("hello.txt");
    if (Files.exists(greeting)) {
      return;
    }
    StringBuilder table = new StringBuilder("n,square\n");
    for (long n = 1; n <= TABLE_ROWS; n++) {
      table.append(n).append(',').append(n * n).append('\n');
    }
    PrivateFiles.replace(folder.resolve("tables/squares.csv"), table.toString().getBytes(UTF_8));
    byte[] noise = new byte[SHARD_BYTES];
    for (int shard = 0; shard < SHARDS; shard++) {
      new Random(shard).nextBytes(noise);
      PrivateFiles.replace(folder.resolve("shards/%02d.bin".formatted(shard)), noise);
    }
    // Last, so that it shows that the rest is whole.
    PrivateFiles.replace(greeting, "Hello from ringcache.\n".getBytes(UTF_8));
  }
}
