package io.ringcache.membership;

import io.ringcache.etcd.Entry;
import io.ringcache.etcd.Etcd;
import io.ringcache.etcd.Transaction;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/**
 * The jobs' signed records, which a higher layer encodes. They change every second, so they lie
 * aside from the keys that workers watch. Each call blocks, and may throw an {@link
 * io.ringcache.etcd.EtcdException}.
 */
public final class JobRecords {
  private static final String FOLDER = Etcd.ASIDE + "jobs/";

  /**
   * A record as it was read.
   *
   * @param content empty if it is not signed with the cluster's secret, or is of another release
   */
  public record Stored(String id, long revision, Optional<byte[]> content) {}

  private final ClusterStore store;
  private final UnaryOperator<Transaction> fence;

  JobRecords(ClusterStore store, UnaryOperator<Transaction> fence) {
    this.store = store;
    this.fence = fence;
  }

  public List<Stored> list() {
    return store.etcd.only(FOLDER).list().entries().stream().map(this::decode).toList();
  }

  public Optional<Stored> get(String id) {
    return store.etcd.only(FOLDER + id).list().entries().stream()
        .map(this::decode)
        .filter(stored -> stored.id().equals(id))
        .findAny();
  }

  /** Writes a record that is still at this revision, which is 0 if it is absent. */
  public boolean put(String id, long revision, byte[] content) {
    return commit(ifAt(id, revision).put(FOLDER + id, encode(id, content), 0));
  }

  public boolean delete(String id, long revision) {
    return commit(ifAt(id, revision).delete(FOLDER + id));
  }

  /** Whether a write at this revision would succeed. Adds nothing to etcd's history. */
  public boolean mayWrite(String id, long revision) {
    return commit(ifAt(id, revision));
  }

  /** Adds a file or a folder to the cluster's {@link Frees}. Empty if it must be tried again. */
  public Optional<Long> addFree(String location) {
    Records now = store.records();
    now.requireKnownFormat(Content.FREES);
    Frees frees = now.frees().plus(location, System.currentTimeMillis());
    Change change = new Change(now).put(Content.FREES, new Content.Freed(frees)).nextEdition();
    return commit(store.transaction(change, 0)) ? Optional.of(frees.last()) : Optional.empty();
  }

  /** Signs the records with the current secret, so that the old one can be retired. */
  void signAgain() {
    for (Entry entry : store.etcd.only(FOLDER).list().entries()) {
      Stored stored = decode(entry);
      if (stored.content().isPresent() && store.signer.hasOldSignature(entry)) {
        put(stored.id(), stored.revision(), stored.content().get());
      }
    }
  }

  /** Lists the records, and keeps that copy current. The listener must not block. */
  public Copy follow(Runnable onChange) {
    return new Copy(onChange);
  }

  /** The records, as a watch keeps them. */
  public final class Copy implements AutoCloseable {
    private final Map<String, Stored> byKey = new ConcurrentHashMap<>();
    private final Etcd.Watch watch;
    private volatile boolean ended;

    private Copy(Runnable onChange) {
      Etcd folder = store.etcd.only(FOLDER);
      Etcd.Listing listing = folder.list();
      listing.entries().forEach(entry -> byKey.put(entry.key(), decode(entry)));
      watch =
          folder.watch(
              listing.revision(),
              new Etcd.Observer() {
                @Override
                public void changed(long revision, Map<String, Optional<Entry>> changes) {
                  changes.forEach(Copy.this::apply);
                  onChange.run();
                }

                @Override
                public void ended() {
                  ended = true;
                }
              });
    }

    private void apply(String key, Optional<Entry> entry) {
      entry.ifPresentOrElse(it -> byKey.put(key, decode(it)), () -> byKey.remove(key));
    }

    public List<Stored> records() {
      return List.copyOf(byKey.values());
    }

    /** Whether the watch has broken, so that a new copy is needed. */
    public boolean hasEnded() {
      return ended;
    }

    @Override
    public void close() {
      watch.close();
    }
  }

  private Transaction ifAt(String id, long revision) {
    return store.etcd.transaction().ifRevision(FOLDER + id, revision);
  }

  private boolean commit(Transaction transaction) {
    return store.etcd.commit(fence.apply(transaction));
  }

  private byte[] encode(String id, byte[] content) {
    String base64 = Base64.getEncoder().encodeToString(content);
    return store.signer.write(FOLDER + id, Json.document().put("data", base64));
  }

  private Stored decode(Entry entry) {
    String id = entry.key().substring(FOLDER.length());
    try {
      String base64 = Json.text(store.signer.read(entry.key(), entry.value()), "data");
      return new Stored(id, entry.revision(), Optional.of(Base64.getDecoder().decode(base64)));
    } catch (IllegalArgumentException unreadable) {
      return new Stored(id, entry.revision(), Optional.empty());
    }
  }
}
