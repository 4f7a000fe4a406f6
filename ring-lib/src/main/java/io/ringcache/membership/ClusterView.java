package io.ringcache.membership;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ringcache.ring.Placement;
import io.ringcache.ring.Ring;
import io.ringcache.ring.RingSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The ring and its members at one moment. Immutable. */
public final class ClusterView {
  private final RingSettings settings;
  private final List<Worker> workers;
  private final Ring ring;
  private final byte[] announcement;
  private final long fingerprint;
  private final String layout;

  public static ClusterView of(RingSettings settings, List<Worker> ringMembers) {
    return new ClusterView(settings, ringMembers, null);
  }

  /**
   * Reads what {@link #toAnnouncement} wrote.
   *
   * @throws IllegalArgumentException if it is malformed, or of an unknown version
   */
  public static ClusterView fromAnnouncement(byte[] json) {
    try {
      JsonNode document = Json.read(json);
      List<Worker> workers = new ArrayList<>();
      for (JsonNode worker : Json.field(document, "workers", JsonNode::isArray)) {
        workers.add(Worker.fromJson(worker, WorkerStatus.valueOf(Json.text(worker, "status"))));
      }
      return of(Json.toSettings(document.path("settings")), workers);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("cannot read the announced ring: " + e.getMessage(), e);
    }
  }

  private ClusterView(RingSettings settings, List<Worker> members, @Nullable ClusterView previous) {
    this.settings = settings;
    workers = members.stream().sorted(Comparator.comparing(Worker::id)).toList();
    List<Ring.Member> placed =
        workers.stream().map(w -> new Ring.Member(w.id(), w.capacityBytes())).toList();
    ring =
        previous != null
                && previous.settings.equals(settings)
                && previous.ring.members().equals(placed)
            ? previous.ring
            : Ring.of(settings, placed);

    ObjectNode document = Json.document();
    document.set("settings", Json.ofSettings(settings));
    ArrayNode list = document.putArray("workers");
    workers.forEach(worker -> list.add(worker.toJson().put("status", worker.status().name())));
    announcement = Json.write(document);
    fingerprint = Hashing.xxh3_64().hashBytesToLong(announcement);
    HashStream64 placement = Hashing.xxh3_64().hashStream().putLong(settings.stripeBytes());
    workers.forEach(w -> placement.putUUID(w.id()).putInt(settings.tokensFor(w.capacityBytes())));
    layout = Long.toHexString(placement.getAsLong());
  }

  /** The view after a change: this one if nothing changed, and the same ring if no token moved. */
  ClusterView next(RingSettings newSettings, List<Worker> ringMembers) {
    ClusterView next = new ClusterView(newSettings, ringMembers, this);
    return next.fingerprint == fingerprint ? this : next;
  }

  public RingSettings settings() {
    return settings;
  }

  public Ring ring() {
    return ring;
  }

  /** The ring's members, at the same indexes as in {@link Ring#members}. */
  public List<Worker> workers() {
    return workers;
  }

  public @Nullable Worker find(UUID id) {
    return workers.stream().filter(worker -> worker.id().equals(id)).findAny().orElse(null);
  }

  /** A stripe's owner, which may be OFFLINE; null if the ring is empty. Allocates nothing. */
  public @Nullable Worker owner(long locationHash, long stripe) {
    return ring.isEmpty()
        ? null
        : workers.get(ring.owner(Placement.stripeHash(locationHash, stripe)));
  }

  /** The owner of the stripe that holds this byte of an object. */
  public @Nullable Worker ownerAt(long locationHash, long offset) {
    return owner(locationHash, offset / settings.stripeBytes());
  }

  /** Names the placement: two views with one layout give each byte to the same UUID. */
  public String layout() {
    return layout;
  }

  /** The fraction of all keys whose owner is OFFLINE. */
  public double offlineShare() {
    double share = 0;
    for (int i = 0; i < workers.size(); i++) {
      share += workers.get(i).isOnline() ? 0 : ring.share(i);
    }
    return share;
  }

  /** Equal on every machine that has the same settings, members, addresses and statuses. */
  public long fingerprint() {
    return fingerprint;
  }

  /** The JSON that workers give to clients. */
  public byte[] toAnnouncement() {
    return announcement.clone();
  }
}
