package io.ringcache.config;

import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/**
 * One property.
 *
 * @param name the name without its {@code ringcache.} or {@code alluxio.} prefix
 * @param defaultText the default as a user would write it, or empty for none. {@code <conf>} and
 *     {@code <state>} stand for the conf folder and the user's state folder.
 * @param parser throws an {@link IllegalArgumentException} that says what is expected
 * @param secret whether the value must never be printed
 */
public record Key<T>(
    String name,
    String defaultText,
    Function<String, T> parser,
    boolean secret,
    String description) {

  static <T> Key<T> of(
      String name, String defaultText, Function<String, T> parser, String description) {
    return new Key<>(name, defaultText, parser, false, description);
  }

  static <T> Key<Optional<T>> optional(
      String name, Function<String, T> parser, String description) {
    return of(
        name,
        "",
        text -> text.isEmpty() ? Optional.empty() : Optional.of(parser.apply(text)),
        description);
  }

  static Key<Optional<String>> secret(String name, String description) {
    return new Key<>(
        name, "", text -> Optional.of(text).filter(t -> !t.isEmpty()), true, description);
  }

  /** The name as it is written in a file. */
  public String fullName() {
    return "ringcache." + name;
  }

  public String environmentName() {
    return fullName().toUpperCase(Locale.ROOT).replace('.', '_');
  }

  @Override
  public String toString() {
    return fullName();
  }
}
