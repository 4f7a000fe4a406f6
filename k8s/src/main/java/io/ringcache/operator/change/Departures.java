package io.ringcache.operator.change;

import static java.time.temporal.ChronoUnit.SECONDS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Sets;
import io.ringcache.operator.spec.ClusterSpec;
import io.ringcache.operator.spec.ClusterStatus.Departure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The next step for the workers that leave. All of them drain together, so that none hands its
 * pages to another that is about to go, and no pod goes until every one is done.
 *
 * @param pending who is leaving, and since when; empty if the pods may go
 * @param arriving the wanted pods that the drains wait for, since those will need the pages
 * @param toDrain the UUIDs whose drains must be started
 * @param nobodyStays whether those drains must be forced
 * @param toCancel the UUIDs of workers that were leaving, and are wanted again
 * @param toDeregister the UUIDs of dead workers, whose records go at once: in a static ring, drains
 *     wait for them
 * @param toReplace pods that are done, and that the spec still wants
 */
public record Departures(
    List<Departure> pending,
    Set<String> arriving,
    List<String> toDrain,
    boolean nobodyStays,
    List<String> toCancel,
    List<String> toDeregister,
    Set<String> toReplace) {

  public static Departures plan(
      Fleet fleet,
      List<Registration> ring,
      List<Departure> earlier,
      ClusterSpec.Drain limits,
      Instant now) {
    Map<String, List<Registration>> records = ring.stream().collect(groupingBy(Registration::pod));
    Map<String, Departure> known = earlier.stream().collect(toMap(Departure::pod, d -> d));
    Set<String> leaving = new TreeSet<>(fleet.surplus());
    leaving.addAll(fleet.toReplace());
    List<String> toCancel =
        ring.stream()
            .filter(r -> known.containsKey(r.pod()) && !leaving.contains(r.pod()))
            .filter(r -> !r.isOnline())
            .map(Registration::id)
            .collect(toCollection(ArrayList::new));

    String stamp = now.truncatedTo(SECONDS).toString();
    List<Departure> pending = new ArrayList<>();
    List<String> toDrain = new ArrayList<>();
    Set<String> awaited = new TreeSet<>();
    boolean allDrained = true;
    for (String pod : leaving) {
      Departure before = known.getOrDefault(pod, new Departure(pod, stamp, null));
      List<Registration> own = records.getOrDefault(pod, List.of());
      Optional<Registration> running = own.stream().filter(r -> !r.isOffline()).findAny();
      if (running.isPresent()) {
        pending.add(new Departure(pod, before.since(), null));
        running.filter(Registration::isOnline).ifPresent(r -> toDrain.add(r.id()));
        allDrained &=
            running.get().isDrained() || hasPassed(before.since(), limits.timeoutSeconds(), now);
      } else {
        String offlineSince = before.offlineSince() == null ? stamp : before.offlineSince();
        pending.add(new Departure(pod, before.since(), offlineSince));
        if (!own.isEmpty() && !hasPassed(offlineSince, limits.offlineTimeoutSeconds(), now)) {
          awaited.add(pod);
        }
      }
    }

    Set<String> wanted = fleet.wantedPods();
    List<String> dead =
        stale(ring, wanted, leaving)
            .filter(r -> !awaited.contains(r.pod()))
            .map(Registration::id)
            .toList();
    if (!allDrained || !awaited.isEmpty()) {
      // The other half of the time is for the drain itself.
      boolean mayWait =
          !toDrain.isEmpty()
              && pending.stream()
                  .noneMatch(d -> hasPassed(d.since(), limits.timeoutSeconds() / 2, now));
      Set<String> arriving = mayWait ? absent(ring, Sets.difference(wanted, leaving)) : Set.of();
      return new Departures(
          pending,
          arriving,
          arriving.isEmpty() ? toDrain : List.of(),
          leaving.containsAll(wanted),
          toCancel,
          dead,
          Set.of());
    }
    leaving.retainAll(wanted);
    // A drain that was given up would otherwise pass to the new pod, with a host path's identity.
    ring.stream()
        .filter(r -> leaving.contains(r.pod()) && r.isDraining())
        .forEach(r -> toCancel.add(r.id()));
    return new Departures(List.of(), Set.of(), List.of(), false, toCancel, dead, leaving);
  }

  private static Set<String> absent(List<Registration> ring, Set<String> pods) {
    Set<String> absent = new TreeSet<>(pods);
    ring.stream().filter(r -> !r.isOffline()).forEach(r -> absent.remove(r.pod()));
    return absent;
  }

  /**
   * OFFLINE records that nobody will take up. One with a wanted pod's name may be an identity on
   * its way to another pod, so it is stale only once every wanted pod is ONLINE without it.
   */
  private static Stream<Registration> stale(
      List<Registration> ring, Set<String> wanted, Set<String> leaving) {
    Set<String> missing = new TreeSet<>(wanted);
    ring.stream().filter(Registration::isOnline).forEach(r -> missing.remove(r.pod()));
    return ring.stream()
        .filter(Registration::isOffline)
        .filter(r -> missing.isEmpty() || leaving.contains(r.pod()) || !wanted.contains(r.pod()));
  }

  private static boolean hasPassed(String since, long seconds, Instant now) {
    return !now.isBefore(Instant.parse(since).plusSeconds(seconds));
  }
}
