package io.ringcache.mount;

import io.ringcache.config.Values;
import io.ringcache.trust.ClusterSecret;
import io.ringcache.ufs.Ufs;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The current mounts. Lookups read one immutable map without a lock; changes replace it. */
public final class MountTable implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(MountTable.class);

  private final @Nullable ClusterSecret secret;
  private final Function<MountSpec, Ufs> opener;
  private volatile Map<String, Mount> byName = Map.of();

  /** Why each skipped record was skipped, so that it is logged once. */
  private volatile Map<String, String> skipped = Map.of();

  /** A table that follows the records in etcd. */
  public MountTable(ClusterSecret secret) {
    this(secret, MountSpec::openUfs);
  }

  public MountTable(ClusterSecret secret, Function<MountSpec, Ufs> opener) {
    this.secret = secret;
    this.opener = opener;
  }

  /** A table that is given its specs, and opens each UFS in the caller's own way. */
  public MountTable(Function<MountSpec, Ufs> opener) {
    this.secret = null;
    this.opener = opener;
  }

  public @Nullable Mount find(String name) {
    return byName.get(name);
  }

  /** Why each record that is not served could not be decoded, by its mount's name. */
  public Map<String, String> skipped() {
    return skipped;
  }

  /** Sorted by name. */
  public List<Mount> all() {
    return byName.values().stream().sorted(Comparator.comparing(Mount::name)).toList();
  }

  /** Makes these records, by name, the mounts. One that cannot be decoded is left out. */
  public synchronized void update(Map<String, byte[]> records) {
    ClusterSecret key = Objects.requireNonNull(secret, "this table has no cluster secret");
    List<MountSpec> specs = new ArrayList<>();
    Map<String, String> problems = new HashMap<>();
    records.forEach(
        (name, record) -> {
          try {
            MountSpec spec = MountSpec.decode(record, key);
            if (!spec.name().equals(name)) {
              throw new IllegalArgumentException("its record is that of /" + spec.name());
            }
            specs.add(spec);
          } catch (IllegalArgumentException e) {
            String problem = String.valueOf(e.getMessage());
            problems.put(name, problem);
            if (!problem.equals(skipped.get(name))) {
              LOG.warn("The mount {} is not served: {}", Values.quote(name), problem);
            }
          }
        });
    skipped = Map.copyOf(problems);
    replace(specs);
  }

  /** Makes these the mounts. An unchanged one keeps its instance; the others are closed. */
  public synchronized void replace(Collection<MountSpec> specs) {
    Map<String, Mount> before = byName;
    Map<String, Mount> after = new HashMap<>();
    for (MountSpec spec : specs) {
      Mount known = before.get(spec.name());
      boolean unchanged = known != null && known.spec().equals(spec);
      after.put(spec.name(), unchanged ? known : new Mount(spec, opener.apply(spec)));
    }
    byName = after;
    for (Mount mount : before.values()) {
      if (!mount.equals(after.get(mount.name()))) {
        mount.ufs().close();
      }
    }
  }

  /** What a worker tells Java clients: all but the credentials. */
  public byte[] toAnnouncement(Predicate<String> visible) {
    return MountJson.announce(
        all().stream().filter(mount -> visible.test(mount.name())).map(Mount::spec).toList());
  }

  public static List<MountSpec> fromAnnouncement(byte[] announcement) {
    return MountJson.fromAnnouncement(announcement);
  }

  /**
   * Finds the mount and key of {@code /NAME/key}, or of a UFS URI. A mount's name wins over a plain
   * UFS path that starts alike, and of several mounts that hold a URI, the innermost wins.
   *
   * @throws IllegalArgumentException if the text is a malformed URI
   */
  public Optional<MountedKey> resolve(String path) {
    if (path.startsWith("/")) {
      int slash = path.indexOf('/', 1);
      Mount named = find(slash < 0 ? path.substring(1) : path.substring(1, slash));
      if (named != null) {
        return Optional.of(new MountedKey(named, slash < 0 ? "" : path.substring(slash + 1)));
      }
    }
    UfsUri uri = UfsUri.parse(path);
    // Normalising a directory's path drops the slash that marks a folder.
    String wanted = plain(uri) + (uri instanceof UfsUri.Directory && path.endsWith("/") ? "/" : "");
    List<MountedKey> holders = new ArrayList<>();
    for (Mount mount : all()) {
      String root = plain(UfsUri.parse(mount.spec().ufsUri()));
      if (wanted.equals(root)) {
        holders.add(new MountedKey(mount, ""));
      } else if (wanted.startsWith(root + "/")) {
        holders.add(new MountedKey(mount, wanted.substring(root.length() + 1)));
      }
    }
    return holders.stream().min(Comparator.comparingInt(holder -> holder.key().length()));
  }

  private static String plain(UfsUri uri) {
    return uri instanceof UfsUri.Directory(String path)
        ? path.replaceFirst("/$", "")
        : uri.toString();
  }

  @Override
  public void close() {
    replace(List.of());
  }
}
