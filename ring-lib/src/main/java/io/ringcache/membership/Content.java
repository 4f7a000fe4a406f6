package io.ringcache.membership;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ringcache.ring.RingSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.UUID;

/** The records that a cluster keeps in etcd, and their keys. */
sealed interface Content {
  String SETTINGS = "settings";
  String EDITION = "edition";
  String LEADER = "leader";
  String FREES = "frees";
  String WORKERS = "workers/";
  String LEASES = "leases/";
  String MOUNTS = "mounts/";
  String RINGS = "rings/";
  String LOST = "lost/";

  /**
   * The ring's settings.
   *
   * @param agreed what the workers' properties said when they last all agreed. Only a change of
   *     that changes the ring, so properties that were left alone never undo a later change.
   */
  record Shared(RingSettings inForce, RingSettings agreed) implements Content {}

  /**
   * Numbers the changes of settings, mounts and frees, each of which is conditional on this key.
   *
   * @param provisional the cluster has just been created or restored, so a worker that remembers a
   *     later edition may replace this one
   */
  record Edition(long number, boolean provisional) implements Content {
    static final Edition NONE = new Edition(0, true);

    Edition next() {
      return new Edition(number + 1, false);
    }
  }

  /**
   * A worker's lasting record.
   *
   * @param instance tells apart the processes that have had this UUID
   * @param term is greater for a later instance
   */
  record Registration(
      Worker worker,
      UUID instance,
      long term,
      RingSettings configured,
      Duration timeout,
      Drain drain,
      List<Holding> holdings)
      implements Content {
    Registration(
        Worker worker, UUID instance, long term, RingSettings configured, Duration timeout) {
      this(worker, instance, term, configured, timeout, Drain.NONE, List.of());
    }

    Registration with(Drain newDrain, List<Holding> newHoldings) {
      return new Registration(worker, instance, term, configured, timeout, newDrain, newHoldings);
    }
  }

  /** A ring that some worker's holdings name, as {@link ClusterView#toAnnouncement} wrote it. */
  record HeldRing(String announcement) implements Content {}

  /** The key that a lease holds, for a worker or for the leading coordinator. */
  record Presence(UUID instance, boolean stopped) implements Content {}

  /** A mount, which a higher layer encodes. */
  record Mount(String base64) implements Content {
    static Mount of(byte[] bytes) {
      return new Mount(Base64.getEncoder().encodeToString(bytes));
    }

    byte[] bytes() {
      return Base64.getDecoder().decode(base64);
    }
  }

  /** What workers must drop from their caches. */
  record Freed(Frees frees) implements Content {}

  /** A worker whose lease ended without a drain or a removal. It outlasts the worker's record. */
  record Lost(Worker worker, Instant lastSeen) implements Content {}

  /** A record that cannot be trusted or understood. It counts for nothing. */
  record Unreadable(String reason, boolean fromAnotherRelease) implements Content {}

  static ObjectNode toJson(Content content) {
    ObjectNode json = Json.document();
    switch (content) {
      case Shared shared -> {
        json.set("inForce", Json.ofSettings(shared.inForce()));
        json.set("agreed", Json.ofSettings(shared.agreed()));
      }
      case Edition edition ->
          json.put("number", edition.number()).put("provisional", edition.provisional());
      case Registration registration -> {
        json.set("worker", registration.worker().toJson());
        json.set("configured", Json.ofSettings(registration.configured()));
        json.put("instance", registration.instance().toString())
            .put("term", registration.term())
            .put("timeoutMillis", registration.timeout().toMillis())
            .put("drain", registration.drain().name());
        ArrayNode holdings = json.putArray("holdings");
        for (Holding held : registration.holdings()) {
          holdings.addObject().put("layout", held.layout()).put("owner", held.owner().toString());
        }
      }
      case HeldRing ring -> json.put("ring", ring.announcement());
      case Presence presence ->
          json.put("instance", presence.instance().toString()).put("stopped", presence.stopped());
      case Mount mount -> json.put("data", mount.base64());
      case Freed freed -> freed.frees().writeTo(json);
      case Lost lost ->
          json.put("lastSeenMillis", lost.lastSeen().toEpochMilli())
              .set("worker", lost.worker().toJson());
      case Unreadable unreadable ->
          throw new IllegalArgumentException("cannot write a record that " + unreadable.reason());
    }
    return json;
  }

  static Content fromJson(String key, JsonNode json) {
    return switch (key.contains("/") ? key.substring(0, key.indexOf('/') + 1) : key) {
      case SETTINGS ->
          new Shared(Json.toSettings(json.path("inForce")), Json.toSettings(json.path("agreed")));
      case EDITION -> new Edition(Json.number(json, "number"), Json.flag(json, "provisional"));
      case WORKERS ->
          new Registration(
              Worker.fromJson(json.path("worker"), WorkerStatus.OFFLINE),
              UUID.fromString(Json.text(json, "instance")),
              Json.number(json, "term"),
              Json.toSettings(json.path("configured")),
              Duration.ofMillis(Json.number(json, "timeoutMillis")),
              Drain.valueOf(Json.text(json, "drain")),
              Json.field(json, "holdings", JsonNode::isArray)
                  .valueStream()
                  .map(
                      held ->
                          new Holding(
                              Json.text(held, "layout"), UUID.fromString(Json.text(held, "owner"))))
                  .toList());
      case RINGS -> new HeldRing(Json.text(json, "ring"));
      case LEASES, LEADER ->
          new Presence(UUID.fromString(Json.text(json, "instance")), Json.flag(json, "stopped"));
      case MOUNTS -> Mount.of(Base64.getDecoder().decode(Json.text(json, "data")));
      case FREES -> new Freed(Frees.fromJson(json));
      case LOST ->
          new Lost(
              Worker.fromJson(json.path("worker"), WorkerStatus.OFFLINE),
              Instant.ofEpochMilli(Json.number(json, "lastSeenMillis")));
      default -> new Unreadable("this release does not know its kind", true);
    };
  }
}
