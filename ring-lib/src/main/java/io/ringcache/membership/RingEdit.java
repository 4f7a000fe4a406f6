package io.ringcache.membership;

import io.ringcache.config.ConfigException;
import io.ringcache.config.Key;
import io.ringcache.config.Keys;
import io.ringcache.config.Values;
import io.ringcache.ring.Provider;
import io.ringcache.ring.RingSettings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A change of the ring's settings. What is null stays as it is. */
public record RingEdit(
    @Nullable Boolean dynamic,
    @Nullable Integer tokensPerWorker,
    @Nullable Provider provider,
    @Nullable Long stripeBytes) {
  public static final RingEdit NONE = new RingEdit(null, null, null, null);

  private static final String CHOICES =
      "The ring's settings are mode, virtual-nodes, provider and stripe-size, or their properties.";

  /**
   * Reads settings as a user typed them, by their short names or their properties' names.
   *
   * @throws ConfigException if a name or a value is wrong
   */
  public static RingEdit parse(Map<String, String> typed) {
    RingEdit edit = NONE;
    for (Map.Entry<String, String> setting : typed.entrySet()) {
      edit = edit.with(setting.getKey().strip(), setting.getValue().strip());
    }
    return edit;
  }

  private RingEdit with(String name, String text) {
    try {
      if (name.equals("mode")) {
        return new RingEdit(isDynamic(text), tokensPerWorker, provider, stripeBytes);
      } else if (is(name, Keys.RING_DYNAMIC)) {
        return new RingEdit(
            Keys.RING_DYNAMIC.parser().apply(text), tokensPerWorker, provider, stripeBytes);
      } else if (name.equals("virtual-nodes") || is(name, Keys.RING_TOKENS)) {
        return new RingEdit(dynamic, Keys.RING_TOKENS.parser().apply(text), provider, stripeBytes);
      } else if (name.equals("provider") || is(name, Keys.RING_PROVIDER)) {
        return new RingEdit(
            dynamic, tokensPerWorker, Keys.RING_PROVIDER.parser().apply(text), stripeBytes);
      } else if (name.equals("stripe-size") || is(name, Keys.STRIPE_SIZE)) {
        return new RingEdit(
            dynamic, tokensPerWorker, provider, Keys.STRIPE_SIZE.parser().apply(text));
      }
    } catch (IllegalArgumentException e) {
      throw new ConfigException(
          "Bad value %s for %s: %s.".formatted(Values.quote(text), name, e.getMessage()), e);
    }
    throw new ConfigException(
        is(name, Keys.PAGE_SIZE)
            ? "The page size is fixed when a cluster is created. " + CHOICES
            : "Unknown setting " + Values.quote(name) + ". " + CHOICES);
  }

  private static boolean is(String name, Key<?> key) {
    return Keys.find(name).filter(key::equals).isPresent();
  }

  private static boolean isDynamic(String mode) {
    return switch (mode.toLowerCase(Locale.ROOT)) {
      case "dynamic" -> true;
      case "static" -> false;
      default -> throw new IllegalArgumentException("expected dynamic or static");
    };
  }

  static RingEdit between(RingSettings from, RingSettings to) {
    return new RingEdit(
        ifChanged(from, to, RingSettings::dynamic),
        ifChanged(from, to, RingSettings::tokensPerWorker),
        ifChanged(from, to, RingSettings::provider),
        ifChanged(from, to, RingSettings::stripeBytes));
  }

  private static <T> @Nullable T ifChanged(
      RingSettings from, RingSettings to, Function<RingSettings, T> setting) {
    return setting.apply(from).equals(setting.apply(to)) ? null : setting.apply(to);
  }

  /**
   * The settings after this change, for a cluster of these workers.
   *
   * @throws ConfigException if the stripe size does not suit the page size
   */
  RingSettings applyTo(RingSettings old, List<Worker> workers) {
    long stripe = Objects.requireNonNullElse(stripeBytes, old.stripeBytes());
    if (stripe % old.pageBytes() != 0) {
      throw new ConfigException(
          "The stripe size %s is not a multiple of the page size, %s."
              .formatted(Values.formatSize(stripe), Values.formatSize(old.pageBytes())));
    }
    // With the smallest worker as the reference, equal workers keep their tokens and their data.
    long reference =
        old.provider() == Provider.DEFAULT && provider == Provider.CAPACITY
            ? workers.stream()
                .mapToLong(Worker::capacityBytes)
                .min()
                .orElse(old.referenceCapacityBytes())
            : old.referenceCapacityBytes();
    return new RingSettings(
        Objects.requireNonNullElse(dynamic, old.dynamic()),
        Objects.requireNonNullElse(tokensPerWorker, old.tokensPerWorker()),
        Objects.requireNonNullElse(provider, old.provider()),
        Math.max(1, reference),
        stripe,
        old.pageBytes());
  }
}
