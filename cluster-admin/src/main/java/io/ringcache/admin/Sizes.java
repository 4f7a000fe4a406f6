package io.ringcache.admin;

import java.util.List;
import java.util.Locale;

/** Sizes for people to read. */
public final class Sizes {
  private static final List<String> UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

  private Sizes() {}

  /** One word, such as {@code 1.5GiB}, so that a table still splits at its spaces. */
  public static String rounded(long bytes) {
    int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(Math.max(bytes, 1))) / 10;
    return power == 0
        ? bytes + "B"
        : String.format(Locale.ROOT, "%.1f%s", bytes / Math.pow(1024, power), UNITS.get(power));
  }
}
