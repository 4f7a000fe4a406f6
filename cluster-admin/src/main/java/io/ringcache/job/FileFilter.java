package io.ringcache.job;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.ringcache.config.Values;

/** Chooses a load's files. RE2 never backtracks, so no pattern can run away on a name. */
public final class FileFilter {
  private static final int MAX_CHARS = 1024;
  private static final int MAX_EXPANDED_CHARS = 20_000;

  /** A count of repeats, and what may have closed a group just before it. */
  private static final String COUNTED_REPEAT = "(\\)|\\\\E)?\\{(\\d+)(?:,(\\d*))?\\}";

  private final Pattern pattern;

  private FileFilter(Pattern pattern) {
    this.pattern = pattern;
  }

  /**
   * An empty text takes every file.
   *
   * @throws JobException if the pattern is malformed or too large
   */
  public static FileFilter of(String text) {
    if (text.length() > MAX_CHARS || expandedChars(text) > MAX_EXPANDED_CHARS) {
      throw new JobException(
          "The pattern %s is too large. Keep it under %d characters, and use * or + in place of large counts."
              .formatted(Values.quote(text), MAX_CHARS));
    }
    try {
      return new FileFilter(Pattern.compile(text, Pattern.DOTALL));
    } catch (PatternSyntaxException e) {
      throw new JobException(
          "Bad pattern %s: %s. Write it in RE2's syntax, such as '.*\\.parquet'; that has no back-references and no look-around."
              .formatted(Values.quote(text), e.getDescription()),
          e);
    }
  }

  /** An upper bound. RE2/J writes counted repeats out, and would fill the heap with nested ones. */
  private static double expandedChars(String text) {
    double chars = text.length();
    Matcher repeat = Pattern.compile(COUNTED_REPEAT).matcher(text);
    while (repeat.find()) {
      String most =
          repeat.group(3) == null || repeat.group(3).isEmpty() ? repeat.group(2) : repeat.group(3);
      double count = Math.max(1, Double.parseDouble(most));
      chars = repeat.group(1) == null ? chars + count : chars * count;
    }
    return chars;
  }

  /** Whether the pattern matches the whole of a file's name, or of its path in the cache. */
  public boolean takes(String mount, String key) {
    return pattern.pattern().isEmpty()
        || pattern.matches(key.substring(key.lastIndexOf('/') + 1))
        || pattern.matches(Job.pathOf(mount, key));
  }
}
