package io.ringcache.config;

import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the key that a misspelt name was meant to be. */
final class Suggestions {
  private static final int SLIP = 2;

  private Suggestions() {}

  static String forName(String name) {
    return "Did you mean " + nearest(name) + "?";
  }

  /** Whether a name is within a slip of the fingers of some key. */
  static boolean isNearAKey(String name) {
    return distance(name, nearest(name)) <= SLIP;
  }

  static Key<?> nearest(String name) {
    String bare = bare(name);
    // A part of a long name is many edits from it, yet is plainly meant for it.
    return Keys.all().stream()
        .min(
            Comparator.comparingInt(
                key -> Math.min(distance(name, key), key.name().contains(bare) ? SLIP + 1 : 999)))
        .orElseThrow();
  }

  private static int distance(String name, Key<?> key) {
    return LevenshteinDistance.getDefaultInstance().apply(bare(name), key.name());
  }

  private static String bare(String name) {
    return Keys.withoutPrefix(name.toLowerCase(Locale.ROOT).replace('_', '.'));
  }
}
