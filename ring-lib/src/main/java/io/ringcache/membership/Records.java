package io.ringcache.membership;

import io.ringcache.config.ConfigException;
import io.ringcache.config.Keys;
import io.ringcache.membership.Content.Edition;
import io.ringcache.membership.Content.Presence;
import io.ringcache.membership.Content.Registration;
import io.ringcache.membership.Content.Shared;
import io.ringcache.membership.Content.Unreadable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;

/** A cluster's records at one moment, by key. Immutable. */
final class Records {
  static final Records EMPTY = new Records(new TreeMap<>());

  record Item(Content content, long revision, long lease) {}

  private final SortedMap<String, Item> items;

  private Records(SortedMap<String, Item> items) {
    this.items = Collections.unmodifiableSortedMap(items);
  }

  /** These records after some were written or deleted (empty). */
  Records with(Map<String, Optional<Item>> changes) {
    SortedMap<String, Item> next = new TreeMap<>(items);
    changes.forEach(
        (key, item) -> item.ifPresentOrElse(it -> next.put(key, it), () -> next.remove(key)));
    return new Records(next);
  }

  SortedMap<String, Item> items() {
    return items;
  }

  <T extends Content> Optional<T> get(String key, Class<T> kind) {
    return Optional.ofNullable(items.get(key))
        .map(Item::content)
        .filter(kind::isInstance)
        .map(kind::cast);
  }

  /** When a key was last written, or 0 if it is absent. */
  long revision(String key) {
    Item item = items.get(key);
    return item == null ? 0 : item.revision();
  }

  /** Whether this instance holds a key, under this lease. */
  boolean isHeld(String key, UUID instance, long lease) {
    Item item = items.get(key);
    return item != null
        && item.lease() == lease
        && item.content().equals(new Presence(instance, false));
  }

  Optional<Shared> settings() {
    return get(Content.SETTINGS, Shared.class);
  }

  Edition edition() {
    return get(Content.EDITION, Edition.class).orElse(Edition.NONE);
  }

  Frees frees() {
    return get(Content.FREES, Content.Freed.class).map(Content.Freed::frees).orElse(Frees.NONE);
  }

  Optional<Registration> registration(UUID id) {
    return get(Content.WORKERS + id, Registration.class);
  }

  /** Whether a worker is registered, or noted as lost. */
  boolean knows(UUID id) {
    return revision(Content.WORKERS + id) != 0 || revision(Content.LOST + id) != 0;
  }

  Optional<Presence> presence(UUID id) {
    return get(Content.LEASES + id, Presence.class);
  }

  List<Registration> registrations() {
    return List.copyOf(under(Content.WORKERS, Registration.class).values());
  }

  /** Every registered worker. It is OFFLINE unless it has its key and has not stopped. */
  List<Worker> workers() {
    return registrations().stream().map(this::withStatus).toList();
  }

  Worker withStatus(Registration registration) {
    Worker worker = registration.worker();
    return worker.withStatus(
        isOnline(worker.id()) ? registration.drain().whileRunning : WorkerStatus.OFFLINE);
  }

  Drain drain(UUID id) {
    return registration(id).map(Registration::drain).orElse(Drain.NONE);
  }

  boolean isOnline(UUID id) {
    return presence(id).filter(presence -> !presence.stopped()).isPresent();
  }

  /** The readable records in a folder, by their names in it. */
  <T extends Content> SortedMap<String, T> under(String folder, Class<T> kind) {
    SortedMap<String, T> found = new TreeMap<>();
    items.forEach(
        (key, item) -> {
          if (key.startsWith(folder) && kind.isInstance(item.content())) {
            found.put(key.substring(folder.length()), kind.cast(item.content()));
          }
        });
    return found;
  }

  /** Whether the records that everything else depends on are either readable or absent. */
  boolean isOurs() {
    return get(Content.SETTINGS, Unreadable.class).isEmpty()
        && get(Content.EDITION, Unreadable.class).isEmpty();
  }

  /** Refuses a cluster that has another secret, or a format that this release does not know. */
  Records requireOurs() {
    for (String key : List.of(Content.SETTINGS, Content.EDITION)) {
      get(key, Unreadable.class).ifPresent(unreadable -> refuse(key, unreadable));
    }
    return this;
  }

  /** Refuses to go on toward overwriting what another release wrote. */
  void requireKnownFormat(String key) {
    get(key, Unreadable.class)
        .filter(Unreadable::fromAnotherRelease)
        .ifPresent(unreadable -> refuse(key, unreadable));
  }

  private static void refuse(String key, Unreadable unreadable) {
    String cure =
        unreadable.fromAnotherRelease()
            ? "Use the release of ringcache that the cluster runs."
            : "Set %s to the cluster's secret, or choose another %s."
                .formatted(Keys.CLUSTER_SECRET, Keys.CLUSTER_NAME);
    throw new ConfigException(
        "Cannot use the record '%s' in etcd: %s. %s".formatted(key, unreadable.reason(), cure));
  }
}
