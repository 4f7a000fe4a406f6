package io.ringcache.config;

import io.ringcache.ring.RingSettings;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.SmallRyeConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The properties of one process. Loading checks every value, so that {@link #get} cannot fail.
 * Immutable. {@code get} parses on each call, so read a value once, not on a hot path.
 */
public final class Settings {
  private static final String DEFAULT_ORIGIN = "default";
  private static final List<String> FILES =
      List.of("alluxio-site.properties", "ringcache-site.properties");

  /** A value for display, with where it came from. A secret's value is masked. */
  public record Entry(String name, String value, String origin) {}

  /** A cache folder and how much it may hold. */
  public record CacheFolder(Path path, long capacityBytes) {}

  private final SmallRyeConfig config;
  private final Path confFolder;
  private final Path stateFolder;
  private final List<String> warnings;

  /**
   * Loads this process's properties: the conf folder, the environment, the system properties, and
   * then the {@code -Dkey=value} among the arguments. Other arguments are ignored.
   *
   * @throws ConfigException if any of them is wrong
   */
  public static Settings load(String... arguments) {
    Map<String, String> definitions = new HashMap<>();
    System.getProperties()
        .forEach((name, value) -> definitions.put(name.toString(), value.toString()));
    for (String argument : arguments) {
      if (argument.startsWith("-D")) {
        String[] parts = argument.substring(2).split("=", 2);
        if (parts.length < 2) {
          throw new ConfigException(Values.quote(argument) + " has no value. Write -Dkey=value.");
        }
        definitions.put(parts[0], parts[1]);
      }
    }
    return load(System.getenv(), definitions);
  }

  /** Loads the conf folder that the environment names, the environment, then the definitions. */
  public static Settings load(Map<String, String> environment, Map<String, String> definitions) {
    Path conf = folder(environment, "RINGCACHE_CONF_DIR", Path.of("conf").toAbsolutePath());
    if (!environment.getOrDefault("RINGCACHE_CONF_DIR", "").isEmpty()
        && Files.exists(conf)
        && !Files.isDirectory(conf)) {
      throw new ConfigException(
          "RINGCACHE_CONF_DIR is " + conf + ", which is not a folder. Name the file's folder.");
    }
    return new Settings(conf, FILES.stream().map(conf::resolve).toList(), environment, definitions);
  }

  /** These properties alone, each with its prefix: no file and no environment is read. */
  public static Settings of(Map<String, String> properties) {
    return new Settings(Path.of("conf").toAbsolutePath(), List.of(), Map.of(), properties);
  }

  private Settings(
      Path conf,
      List<Path> files,
      Map<String, String> environment,
      Map<String, String> definitions) {
    confFolder = conf;
    Path home = folder(environment, "HOME", Path.of(System.getProperty("user.home", "")));
    stateFolder =
        folder(environment, "XDG_STATE_HOME", home.resolve(".local/state")).resolve("ringcache");

    Sources sources = new Sources();
    files.forEach(sources::addFile);
    sources.addEnvironment(environment);
    sources.addDefinitions(definitions);
    config = sources.config();
    warnings = sources.warnings();

    Keys.all().forEach(this::get);
    checkCombinations();
  }

  private static Path folder(Map<String, String> environment, String variable, Path otherwise) {
    String text = environment.getOrDefault(variable, "");
    try {
      return text.isEmpty() ? otherwise : Values.path(text);
    } catch (IllegalArgumentException e) {
      throw new ConfigException(
          "Bad value %s for %s: %s.".formatted(Values.quote(text), variable, e.getMessage()), e);
    }
  }

  private void checkCombinations() {
    int folders = get(Keys.PAGE_STORE_DIRS).size();
    int sizes = get(Keys.PAGE_STORE_SIZES).size();
    if (sizes != 1 && sizes != folders) {
      throw new ConfigException(
          "%s has %d sizes for the %d folders of %s. Give one size, or one for each folder."
              .formatted(Keys.PAGE_STORE_SIZES, sizes, folders, Keys.PAGE_STORE_DIRS));
    }
    if (get(Keys.STRIPE_SIZE) % get(Keys.PAGE_SIZE) != 0) {
      throw new ConfigException(
          "%s (%s) must be a multiple of %s (%s)."
              .formatted(
                  Keys.STRIPE_SIZE, text(Keys.STRIPE_SIZE), Keys.PAGE_SIZE, text(Keys.PAGE_SIZE)));
    }
    requireTogether(Keys.ETCD_USERNAME, Keys.ETCD_PASSWORD);
    requireTogether(Keys.ETCD_CERT_FILE, Keys.ETCD_KEY_FILE);
    requireTogether(Keys.S3_ACCESS_KEY, Keys.S3_SECRET_KEY);
    if (isSet(Keys.CLUSTER_SECRET) && isSet(Keys.CLUSTER_SECRET_FILE)) {
      throw new ConfigException(
          "Set %s or %s, not both.".formatted(Keys.CLUSTER_SECRET, Keys.CLUSTER_SECRET_FILE));
    }
  }

  private void requireTogether(Key<?> one, Key<?> other) {
    if (isSet(one) != isSet(other)) {
      throw new ConfigException("Set both %s and %s, or neither.".formatted(one, other));
    }
  }

  public <T> T get(Key<T> key) {
    try {
      return key.parser().apply(text(key));
    } catch (IllegalArgumentException e) {
      Entry entry = describe(key);
      String hint =
          Values.isDecorated(entry.value())
              ? " Write it with no quotes, and no comment after it."
              : "";
      throw new ConfigException(
          "Bad value %s for %s (%s): %s.%s"
              .formatted(Values.quote(entry.value()), key, entry.origin(), e.getMessage(), hint),
          e);
    }
  }

  /** Whether the user gave a value. An empty one asks for the default. */
  public boolean isSet(Key<?> key) {
    return !Objects.toString(config.getConfigValue(key.fullName()).getValue(), "").isEmpty();
  }

  public Entry describe(Key<?> key) {
    if (!isSet(key)) {
      return new Entry(key.fullName(), text(key), DEFAULT_ORIGIN);
    }
    ConfigValue value = config.getConfigValue(key.fullName());
    // A URL that is refused for holding a password is still quoted in the refusal.
    String shown = key.secret() ? "******" : value.getValue().replaceAll("//[^/,]*@", "//******@");
    return new Entry(key.fullName(), shown, value.getSourceName());
  }

  /** Every property, in the catalogue's order. */
  public List<Entry> describeAll() {
    return Keys.all().stream().map(this::describe).toList();
  }

  private String text(Key<?> key) {
    return isSet(key)
        ? config.getConfigValue(key.fullName()).getValue()
        : key.defaultText()
            .replace("<conf>", confFolder.toString())
            .replace("<state>", stateFolder.toString());
  }

  /** Lines to show the user once, about properties that were ignored. */
  public List<String> warnings() {
    return warnings;
  }

  public Path confFolder() {
    return confFolder;
  }

  /** {@code ringcache} in {@code XDG_STATE_HOME}, or in {@code ~/.local/state}. */
  public Path stateFolder() {
    return stateFolder;
  }

  public List<CacheFolder> cacheFolders() {
    List<Path> paths = get(Keys.PAGE_STORE_DIRS);
    List<Long> sizes = get(Keys.PAGE_STORE_SIZES);
    return IntStream.range(0, paths.size())
        .mapToObj(i -> new CacheFolder(paths.get(i), sizes.get(sizes.size() == 1 ? 0 : i)))
        .toList();
  }

  /** The ring that these properties ask for. The one in force is the cluster's record in etcd. */
  public RingSettings ringSettings() {
    return new RingSettings(
        get(Keys.RING_DYNAMIC),
        get(Keys.RING_TOKENS),
        get(Keys.RING_PROVIDER),
        RingSettings.DEFAULTS.referenceCapacityBytes(),
        get(Keys.STRIPE_SIZE),
        get(Keys.PAGE_SIZE));
  }

  /** Whether every etcd endpoint is on loopback, so that no other host can be in the cluster. */
  public boolean isSingleHost() {
    return get(Keys.ETCD_ENDPOINTS).stream().allMatch(uri -> Hosts.isLoopback(uri.getHost()));
  }
}
