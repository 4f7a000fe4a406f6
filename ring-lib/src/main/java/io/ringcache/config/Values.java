package io.ringcache.config;

import java.math.BigDecimal;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parsers for values as people write them. Each throws an {@link IllegalArgumentException} that
 * says what it expected.
 */
public final class Values {
  private static final Pattern QUANTITY = Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?) *([a-z]*)");
  private static final Pattern SIZE_UNIT = Pattern.compile("b?|([kmgtp])i?b?");
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,127}");
  private static final int ETCD_PORT = 2379;
  private static final int MAX_QUOTED_CHARS = 200;

  private Values() {}

  /** Reads {@code 500ms}, {@code 15sec} or {@code 1hr}. A bare number is milliseconds. */
  public static Duration duration(String text) {
    return Duration.ofMillis(
        quantity(text, Values::millisIn, "a duration such as 500ms, 15s, 2min, 1hr or 1day"));
  }

  /** Reads {@code 512MB}, {@code 10g} or {@code 100Gi} as bytes, in powers of 1,024. */
  public static long size(String text) {
    return quantity(text, Values::bytesIn, "a size such as 512MB, 10GB or 1TiB");
  }

  /** Writes a size in the largest unit that divides it, so that {@link #size} reads it back. */
  public static String formatSize(long bytes) {
    int power = bytes == 0 ? 0 : Math.min(Long.numberOfTrailingZeros(bytes) / 10, 5);
    return (bytes >> (10 * power)) + List.of("B", "KB", "MB", "GB", "TB", "PB").get(power);
  }

  /** Quotes a user's text for a message: short, on one line, with hidden characters shown. */
  public static String quote(String text) {
    StringBuilder quoted = new StringBuilder("'");
    text.codePoints()
        .limit(MAX_QUOTED_CHARS)
        .forEach(
            c ->
                quoted.append(
                    Character.isISOControl(c) || Character.getType(c) == Character.FORMAT
                        ? "\\u%04x".formatted(c)
                        : Character.toString(c)));
    return quoted.append(text.length() > MAX_QUOTED_CHARS ? "...'" : "'").toString();
  }

  private static long quantity(String text, ToLongFunction<String> unitSize, String expected) {
    Matcher parts = QUANTITY.matcher(text.toLowerCase(Locale.ROOT));
    long unit = parts.matches() ? unitSize.applyAsLong(parts.group(2)) : 0;
    if (unit == 0) {
      throw new IllegalArgumentException("expected " + expected);
    }
    BigDecimal value = new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(unit));
    if (value.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
      throw new IllegalArgumentException("it is too large");
    }
    return value.longValue();
  }

  private static long millisIn(String unit) {
    return switch (unit) {
      case "", "ms", "millisecond", "milliseconds" -> 1;
      case "s", "sec", "secs", "second", "seconds" -> 1000;
      case "m", "min", "mins", "minute", "minutes" -> 60_000;
      case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
      case "d", "day", "days" -> 86_400_000;
      default -> 0;
    };
  }

  private static long bytesIn(String unit) {
    Matcher prefix = SIZE_UNIT.matcher(unit);
    if (!prefix.matches()) {
      return 0;
    }
    return prefix.group(1) == null ? 1 : 1L << (10 * ("kmgtp".indexOf(prefix.group(1)) + 1));
  }

  static Function<String, Duration> durationBetween(String least, String most) {
    return between(Values::duration, least, most, " (a bare number is milliseconds)");
  }

  static Function<String, Long> sizeBetween(String least, String most) {
    return between(Values::size, least, most, " (a bare number is bytes)");
  }

  static Function<String, Integer> integerBetween(int least, int most) {
    return between(Values::integer, Integer.toString(least), Integer.toString(most), "");
  }

  private static <T extends Comparable<T>> Function<String, T> between(
      Function<String, T> parser, String least, String most, String hint) {
    return text -> {
      T value = parser.apply(text);
      if (value.compareTo(parser.apply(least)) < 0 || value.compareTo(parser.apply(most)) > 0) {
        throw new IllegalArgumentException("it must be from " + least + " to " + most + hint);
      }
      return value;
    };
  }

  private static int integer(String text) {
    try {
      return Integer.parseInt(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("expected a whole number, in digits alone", e);
    }
  }

  static int port(String text) {
    return integerBetween(1, 65535).apply(text);
  }

  static boolean bool(String text) {
    return choice(new Boolean[] {true, false}).apply(text);
  }

  static <T> Function<String, T> choice(T[] choices) {
    List<T> all = List.of(choices);
    return text ->
        all.stream()
            .filter(choice -> choice.toString().equalsIgnoreCase(text))
            .findAny()
            .orElseThrow(() -> new IllegalArgumentException("expected one of " + all));
  }

  static String name(String text) {
    if (!NAME.matcher(text).matches()) {
      throw new IllegalArgumentException("expected up to 128 letters, digits, '.', '_' and '-'");
    }
    return text;
  }

  /** Whether it has quotes or a comment, which YAML and shells drop and properties keep. */
  static boolean isDecorated(String text) {
    return text.startsWith("\"") || text.startsWith("'") || text.contains(" #");
  }

  static Path path(String text) {
    // Each of these would quietly make a folder with an odd name.
    if (text.contains("${") || text.startsWith("~") || text.startsWith("$")) {
      throw new IllegalArgumentException("variables and ~ are not expanded; write the full path");
    }
    if (isDecorated(text)) {
      throw new IllegalArgumentException("expected a plain path");
    }
    try {
      return Path.of(text).toAbsolutePath();
    } catch (InvalidPathException e) {
      throw new IllegalArgumentException(
          "it is not a path in this locale; for names beyond ASCII, set LC_ALL=C.UTF-8", e);
    }
  }

  static <T> Function<String, List<T>> listOf(Function<String, T> parser) {
    return text -> {
      List<T> items =
          Arrays.stream(text.split(",", -1))
              .map(String::strip)
              .filter(item -> !item.isEmpty())
              .map(parser)
              .toList();
      if (items.isEmpty()) {
        throw new IllegalArgumentException("expected a comma-separated list");
      }
      return items;
    };
  }

  static List<URI> endpoints(String text) {
    List<URI> endpoints = listOf(Values::endpoint).apply(text);
    if (endpoints.stream().map(URI::getScheme).distinct().count() > 1) {
      throw new IllegalArgumentException("the endpoints must be all http or all https");
    }
    return endpoints;
  }

  private static URI endpoint(String text) {
    String expected = "expected URLs such as http://etcd-1:2379, separated by commas";
    try {
      URI uri = new URI(text.contains("://") ? text : "http://" + text);
      String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
      if (!List.of("http", "https").contains(scheme)
          || uri.getHost() == null
          || uri.getUserInfo() != null
          || uri.getPort() > 65535
          || uri.getPath().length() > 1) {
        throw new IllegalArgumentException(expected);
      }
      int port = uri.getPort() < 0 ? ETCD_PORT : uri.getPort();
      return new URI(scheme, null, uri.getHost(), port, null, null, null);
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(expected, e);
    }
  }
}
