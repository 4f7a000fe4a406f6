package io.ringcache.trust;

import io.ringcache.config.ConfigException;
import io.ringcache.config.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/**
 * A value made from files that may be replaced while the process runs. Their content is compared,
 * not their times, so that swapped links count too. Files that cannot be used change nothing.
 */
public final class Reloaded<T> {
  private static final Duration PERIOD = Duration.ofMillis(500);

  private final List<Path> files;
  private final Function<List<String>, T> parser;
  private volatile T value;
  private List<String> tried;
  private List<String> seen;
  private boolean unreadable;

  /**
   * Reads the files.
   *
   * @param parser is given their texts, and refuses them with a {@link ConfigException}
   */
  public Reloaded(List<Path> files, Function<List<String>, T> parser) {
    this.files = files;
    this.parser = parser;
    seen = tried = read(files);
    value = parser.apply(tried);
  }

  /** Never blocks. */
  public T get() {
    return value;
  }

  /** Watches the files for as long as the process runs. */
  public void follow() {
    Thread.ofPlatform().name("reload").daemon().start(this::checkForEver);
  }

  private void checkForEver() {
    try {
      while (true) {
        Thread.sleep(PERIOD);
        check();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** New content is taken when it is seen for the second time, so not while it is being written. */
  synchronized void check() {
    List<String> before = seen;
    try {
      seen = read(files);
      unreadable = false;
    } catch (ConfigException e) {
      if (!unreadable) {
        warn(e);
      }
      unreadable = true;
      return;
    }
    if (seen.equals(before) && !seen.equals(tried)) {
      tried = seen;
      try {
        value = parser.apply(seen);
        LoggerFactory.getLogger(Reloaded.class).info("Reloaded {}", files);
      } catch (ConfigException e) {
        warn(e);
      }
    }
  }

  private static void warn(ConfigException problem) {
    LoggerFactory.getLogger(Reloaded.class)
        .warn("{} What was loaded before stays in use.", problem.getMessage());
  }

  private static List<String> read(List<Path> files) {
    List<String> texts = new ArrayList<>();
    for (Path file : files) {
      try {
        texts.add(TextFiles.read(file));
      } catch (IOException e) {
        throw ConfigException.ofFile("Cannot read " + file, e, "Check its path and its owner.");
      }
    }
    return texts;
  }
}
