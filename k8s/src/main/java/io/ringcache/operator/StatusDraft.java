package io.ringcache.operator;

import static java.time.temporal.ChronoUnit.SECONDS;

import io.fabric8.kubernetes.api.model.Condition;
import io.ringcache.operator.spec.ClusterStatus;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The status that a pass puts together. It equals the earlier one if nothing has changed. */
final class StatusDraft {
  static final String VALID = "Valid";
  static final String READY = "Ready";
  static final String PROGRESSING = "Progressing";
  static final String MOUNTED = "Mounted";

  private static final int MAX_MESSAGE_CHARS = 2000;

  final Map<String, String> mounts;
  List<ClusterStatus.Departure> departures;
  private final Map<String, Condition> earlier = new TreeMap<>();
  private final Map<String, Condition> conditions = new TreeMap<>();
  private final long generation;
  private final Instant now;
  private @Nullable Integer desiredWorkers;
  private @Nullable Integer onlineWorkers;
  private @Nullable String imbalance;

  StatusDraft(ClusterStatus before, long generation, Instant now) {
    before.conditions().forEach(condition -> earlier.put(condition.getType(), condition));
    mounts = new TreeMap<>(before.mounts());
    departures = before.departures();
    this.generation = generation;
    this.now = now;
  }

  Instant now() {
    return now;
  }

  void wants(int workers) {
    desiredWorkers = workers;
  }

  void saw(int online, double ringImbalance) {
    onlineWorkers = online;
    imbalance = String.format(Locale.ROOT, "%.3f", ringImbalance);
  }

  void set(String type, boolean holds, String reason, String message) {
    set(type, holds ? "True" : "False", reason, message);
  }

  /** Nothing is changed or looked at until the cause is mended. */
  void refuse(String reason, String cause) {
    set(VALID, false, reason, cause);
    set(READY, "Unknown", reason, "The running pods are left alone. " + cause);
  }

  private void set(String type, String status, String reason, String message) {
    Condition before = earlier.get(type);
    String since =
        before != null && before.getStatus().equals(status)
            ? before.getLastTransitionTime()
            : now.truncatedTo(SECONDS).toString();
    String shown = message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS));
    conditions.put(type, new Condition(since, shown, generation, reason, status, type));
  }

  boolean holds(String type) {
    Condition condition = conditions.get(type);
    return condition != null && condition.getStatus().equals("True");
  }

  /** A refused mount waits for the user, so its UFS is not tried at the quick pace. */
  boolean changesSoon() {
    boolean mountRefused = conditions.containsKey(MOUNTED) && !holds(MOUNTED);
    return holds(VALID) && (holds(PROGRESSING) || (!holds(READY) && !mountRefused));
  }

  ClusterStatus build() {
    return new ClusterStatus(
        List.copyOf(conditions.values()),
        desiredWorkers,
        onlineWorkers,
        imbalance,
        departures,
        mounts);
  }
}
