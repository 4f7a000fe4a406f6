package io.ringcache.membership;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringcache.membership.Content.HeldRing;
import io.ringcache.membership.Content.Registration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Under which rings a worker took in the pages that it has not yet put in place, and which other
 * workers say the same. It goes into the worker's record, and with that onto its disk.
 *
 * <p>A worker names the current ring from the moment that it sees it. So when the ring changes,
 * everyone knows whom to ask before the givers have noticed.
 */
public final class Custody {
  private static final int MAX_HOLDINGS = 8;

  private final UUID self;
  private final Runnable onChange;
  private final List<Holding> holdings = new ArrayList<>();
  private final Map<String, HeldRing> rings = new HashMap<>();
  private volatile Holders holders = Holders.NONE;
  private String layout = "";
  private boolean pending = true;
  private boolean awaitsTakers;

  Custody(UUID self, Runnable onChange) {
    this.self = self;
    this.onChange = onChange;
  }

  /** Takes over what the last process on these disks held, whatever its UUID was. */
  synchronized void recall(Memory.Saved saved) {
    Records records = saved.records();
    UUID last = saved.worker().orElse(self);
    for (Holding held : records.registration(last).map(Registration::holdings).orElse(List.of())) {
      records.get(Content.RINGS + held.layout(), HeldRing.class).ifPresent(ring -> add(held, ring));
    }
    note(saved.view(), last);
  }

  /**
   * Call it before the view is shown to readers. It may build rings, and holds no lock for that.
   */
  void observe(Records records, ClusterView view, boolean inGrace) {
    holders = holders.next(records, view, self, inGrace);
    boolean takersAreAway =
        view.workers().isEmpty()
            && records.registrations().stream().anyMatch(record -> record.drain() == Drain.NONE);
    synchronized (this) {
      awaitsTakers = takersAreAway;
      note(view, self);
    }
  }

  private synchronized void note(ClusterView view, UUID owner) {
    if (!view.layout().equals(layout)) {
      layout = view.layout();
      pending = true;
    }
    Holding held = new Holding(layout, owner);
    if (!holdings.contains(held) && view.find(owner) != null) {
      add(held, new HeldRing(new String(view.toAnnouncement(), UTF_8)));
    }
  }

  private void add(Holding held, HeldRing ring) {
    holdings.add(held);
    rings.put(held.layout(), ring);
    if (holdings.size() > MAX_HOLDINGS) {
      // The oldest is the last ring that settled, and so has most of the pages. The pages of a
      // forgotten ring are still handed over; a miss just does not ask for them.
      holdings.remove(1);
      forgetUnusedRings();
    }
  }

  private void forgetUnusedRings() {
    rings.keySet().retainAll(holdings.stream().map(Holding::layout).toList());
  }

  public Holders holders() {
    return holders;
  }

  /**
   * Whether the ring is empty only because its workers have no keys, as just after an outage. No
   * page has an owner then, which must not pass for a finished drain.
   */
  public synchronized boolean awaitsTakers() {
    return awaitsTakers;
  }

  /**
   * Says that every page is with its owner under this view. It is void if the ring has changed, and
   * while this worker {@link #awaitsTakers}.
   */
  public void putInPlace(ClusterView view) {
    synchronized (this) {
      if (view.layout().equals(layout) && !awaitsTakers) {
        pending = false;
        holdings.retainAll(List.of(new Holding(layout, self)));
        forgetUnusedRings();
      }
    }
    onChange.run();
  }

  /** Whether this worker may hold pages that another one should. */
  public synchronized boolean isPending() {
    return pending;
  }

  synchronized List<Holding> holdings() {
    return List.copyOf(holdings);
  }

  /** The transaction that makes these records say what this worker holds, unless they do. */
  synchronized Optional<Change> publication(Records records) {
    Registration record = records.registration(self).orElseThrow();
    boolean drained = record.drain() == Drain.UNDER_WAY && holdings.isEmpty() && !pending;
    Registration wanted = record.with(drained ? Drain.DONE : record.drain(), holdings());
    Change change = new Change(records);
    if (!wanted.equals(record)) {
      change.put(Content.WORKERS + self, wanted);
    }
    unusedRings(records).stream().limit(MAX_HOLDINGS).forEach(change::delete);
    return Optional.of(withRings(change, records)).filter(c -> !c.writes.isEmpty());
  }

  /** Adds the rings that the holdings name, and that these records lack. */
  synchronized Change withRings(Change change, Records records) {
    rings.forEach(
        (name, ring) -> {
          if (records.revision(Content.RINGS + name) == 0) {
            change.put(Content.RINGS + name, ring);
          }
        });
    // All workers write a ring alike, and put back one that is deleted under them. So these need no
    // condition, which a thousand workers would otherwise contend for.
    change.expectedRevisions.keySet().removeIf(key -> key.startsWith(Content.RINGS));
    return change;
  }

  private List<String> unusedRings(Records records) {
    Set<String> unused = new HashSet<>(records.under(Content.RINGS, HeldRing.class).keySet());
    unused.removeAll(rings.keySet());
    for (Registration other : records.registrations()) {
      if (!other.worker().id().equals(self)) {
        other.holdings().forEach(held -> unused.remove(held.layout()));
      }
    }
    return unused.stream().map(name -> Content.RINGS + name).toList();
  }
}
