package io.ringcache.membership;

import io.ringcache.config.Values;
import io.ringcache.etcd.Entry;
import io.ringcache.etcd.Etcd;
import io.ringcache.etcd.EtcdException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a copy of the cluster's records: it lists, watches from there, and starts again after any
 * error, or when a check shows that the watch has missed something.
 *
 * <p>Runs on one thread until that is interrupted. It pauses after each batch of events, and those
 * that arrive meanwhile are merged by key. So a burst costs few rebuilds of the ring, and the
 * backlog is bounded by the keys.
 */
final class Follower implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(Follower.class);

  /** How often the records are handed on even if unchanged, for rules that depend on time. */
  private static final Duration TICK = Duration.ofMillis(250);

  /** A batch costs in proportion to the cluster. A thousand workers make this half a second. */
  private static final Duration PAUSE_PER_KEY = Duration.ofNanos(250_000);

  private static final int MAX_PAUSE_KEYS = 4000;

  private final ClusterStore store;
  private final Duration refreshInterval;
  private final Grace grace;
  private final Consumer<Records> consumer;

  Follower(ClusterStore store, Duration refreshInterval, Grace grace, Consumer<Records> consumer) {
    this.store = store;
    this.refreshInterval = refreshInterval;
    this.grace = grace;
    this.consumer = consumer;
  }

  @Override
  public void run() {
    try {
      while (true) {
        try {
          follow();
        } catch (EtcdException e) {
          LOG.debug("Lost the watch: {}", e.getMessage());
          grace.trouble();
        }
        // At random, so that a thousand workers do not list at the same instant.
        Thread.sleep(ThreadLocalRandom.current().nextLong(50, 400));
      }
    } catch (InterruptedException stopped) {
      LOG.debug("Stopped watching etcd");
    }
  }

  private void follow() throws InterruptedException {
    Etcd.Listing listing = store.etcd.list();
    Records records = store.decode(listing);
    records.items().forEach(Follower::warnIfUnreadable);
    consumer.accept(records);

    Inbox inbox = new Inbox(listing.revision());
    long checkedNanos = System.nanoTime();
    try (Etcd.Watch watch = store.etcd.watch(listing.revision(), inbox)) {
      while (true) {
        Batch batch = inbox.take();
        if (!batch.changes().isEmpty()) {
          Map<String, Optional<Records.Item>> items = new HashMap<>();
          batch.changes().forEach((key, entry) -> items.put(key, entry.map(store::decode)));
          items.forEach((key, item) -> item.ifPresent(it -> warnIfUnreadable(key, it)));
          records = records.with(items);
        }
        consumer.accept(records);
        if (batch.ended()) {
          // etcd may be back, without its leases, before any call has failed.
          grace.trouble();
          return;
        }
        if (System.nanoTime() - checkedNanos >= refreshInterval.toNanos()) {
          if (!store.etcd.isCurrent(batch.revision(), records.items().size())) {
            return;
          }
          checkedNanos = System.nanoTime();
        }
        if (!batch.changes().isEmpty()) {
          Thread.sleep(
              PAUSE_PER_KEY.multipliedBy(Math.min(records.items().size(), MAX_PAUSE_KEYS)));
        }
      }
    }
  }

  private static void warnIfUnreadable(String key, Records.Item item) {
    if (item.content() instanceof Content.Unreadable unreadable) {
      LOG.warn("Ignoring the record {} in etcd: {}", Values.quote(key), unreadable.reason());
    }
  }

  private record Batch(long revision, Map<String, Optional<Entry>> changes, boolean ended) {}

  private static final class Inbox implements Etcd.Observer {
    private Map<String, Optional<Entry>> changes = new HashMap<>();
    private long revision;
    private boolean ended;

    Inbox(long revision) {
      this.revision = revision;
    }

    @Override
    public synchronized void changed(long newRevision, Map<String, Optional<Entry>> more) {
      revision = newRevision;
      changes.putAll(more);
      notifyAll();
    }

    @Override
    public synchronized void ended() {
      ended = true;
      notifyAll();
    }

    synchronized Batch take() throws InterruptedException {
      if (changes.isEmpty() && !ended) {
        TimeUnit.NANOSECONDS.timedWait(this, TICK.toNanos());
      }
      Batch batch = new Batch(revision, changes, ended);
      changes = new HashMap<>();
      return batch;
    }
  }
}
