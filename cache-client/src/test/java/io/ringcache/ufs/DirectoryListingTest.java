package io.ringcache.ufs;

import static io.ringcache.ufs.UfsContract.listAll;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the walk of random trees with a model that sorts all keys. */
class DirectoryListingTest {
  /** On both sides of the slash, and on both sides of where UTF-16 and UTF-8 order differ. */
  private static final List<String> LETTERS =
      List.of("a", "a", "b", "-", " ", "0", "/", "/", "ｚ", "😀");

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void agreesWithTheModel(long seed, @TempDir Path root) throws IOException {
    Random random = new Random(seed);
    MemoryUfs model = new MemoryUfs();
    List<String> keys = new ArrayList<>();
    while (keys.size() < 80) {
      String key = text(random, 7);
      if (key.matches("[^/]+(/[^/]+)*") && create(root.resolve(key))) {
        model.put(key, new byte[0]);
        keys.add(key);
      }
    }
    Ufs ufs = new DirectoryUfs(root);
    for (int i = 0; i < 200; i++) {
      String key = keys.get(random.nextInt(keys.size()));
      String prefix = random.nextBoolean() ? "" : start(random, key);
      String delimiter = random.nextInt(3) == 0 ? "/" : text(random, 3);
      String after = random.nextInt(3) == 0 ? "" : start(random, key) + text(random, 3);
      int pageSize = 1 + random.nextInt(12);
      assertThat(listAll(ufs, prefix, delimiter, after, pageSize))
          .as("prefix '%s', delimiter '%s', after '%s', by %d", prefix, delimiter, after, pageSize)
          .isEqualTo(listAll(model, prefix, delimiter, after, 1000));
    }
  }

  /** False if a file or a folder is in the way. */
  private static boolean create(Path file) throws IOException {
    try {
      Files.createDirectories(file.getParent());
      Files.createFile(file);
      return true;
    } catch (FileSystemException e) {
      return false;
    }
  }

  private static String start(Random random, String key) {
    int letters = random.nextInt(key.codePointCount(0, key.length()) + 1);
    return key.substring(0, key.offsetByCodePoints(0, letters));
  }

  private static String text(Random random, int bound) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(bound); i > 0; i--) {
      text.append(LETTERS.get(random.nextInt(LETTERS.size())));
    }
    return text.toString();
  }
}
