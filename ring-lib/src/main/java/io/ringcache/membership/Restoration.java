package io.ringcache.membership;

import io.ringcache.membership.Content.Edition;
import io.ringcache.membership.Content.Mount;
import io.ringcache.membership.Content.Registration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Puts what a worker remembers back into an etcd that has lost it. Pure.
 *
 * <p>The first worker to find no settings restores its copy, as a provisional edition. A worker
 * with a later edition replaces that, until an operator's change makes it final. Mounts that an
 * operator added to the empty etcd are kept. An etcd that was restored from a snapshot is simply
 * followed.
 *
 * <p>The work is split into transactions that each rewrite the edition, so two workers cannot
 * interleave from stale readings. The last one writes the settings and the edition's number, and
 * until then everyone keeps what they remember.
 */
final class Restoration {
  private Restoration() {}

  static boolean isBehind(Records etcd, Records remembered) {
    return remembered.settings().isPresent()
        && (etcd.settings().isEmpty()
            || (etcd.edition().provisional()
                && etcd.edition().number() < remembered.edition().number()));
  }

  /** The next transaction, for an etcd that is behind. */
  static Change nextStep(Records etcd, Records remembered) {
    boolean operatorsFirst = !etcd.edition().provisional();
    Map<String, Optional<Content>> writes = new LinkedHashMap<>();
    remembered
        .items()
        .forEach(
            (key, item) -> {
              Content content = item.content();
              boolean differs =
                  content instanceof Content.Freed freed
                      ? freed.frees().last() > etcd.frees().last()
                      : content instanceof Mount
                          && !operatorsFirst
                          && etcd.get(key, Mount.class).filter(m -> !m.equals(content)).isPresent();
              boolean lost =
                  (content instanceof Mount
                          || content instanceof Registration
                          || content instanceof Content.Freed)
                      && etcd.revision(key) == 0;
              if (lost || differs) {
                writes.put(key, Optional.of(content));
              }
            });
    if (!operatorsFirst) {
      etcd.under(Content.MOUNTS, Mount.class).keySet().stream()
          .map(name -> Content.MOUNTS + name)
          .filter(key -> !remembered.items().containsKey(key))
          .forEach(key -> writes.put(key, Optional.empty()));
    }

    Change change = new Change(etcd);
    writes.entrySet().stream()
        .limit(Change.MAX_WRITES)
        .forEach(
            write ->
                write
                    .getValue()
                    .ifPresentOrElse(
                        content -> change.put(write.getKey(), content),
                        () -> change.delete(write.getKey())));
    if (writes.size() > Change.MAX_WRITES) {
      return change.put(Content.EDITION, etcd.edition());
    }
    long number = remembered.edition().number();
    return change
        .put(Content.SETTINGS, remembered.settings().orElseThrow())
        .put(
            Content.EDITION,
            operatorsFirst
                ? new Edition(number + etcd.edition().number(), false)
                : new Edition(number, true));
  }
}
