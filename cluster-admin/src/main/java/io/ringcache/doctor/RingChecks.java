package io.ringcache.doctor;

import io.ringcache.admin.Sizes;
import io.ringcache.membership.ClusterView;
import io.ringcache.membership.Survey;
import io.ringcache.membership.Worker;
import io.ringcache.ring.Provider;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the records in etcd show to be wrong. Pure. */
record RingChecks(Survey survey, Optional<Integer> expectedWorkers) {
  /** A smaller difference of capacity wastes less than the ring's own imbalance may. */
  private static final double EVEN_CAPACITY_RATIO = 1.1;

  List<Finding> findings() {
    return Stream.of(
            tooFewWorkers(),
            staleEntries(),
            lostWorkers(),
            noCoordinator(),
            disagreements(),
            unevenCapacities())
        .flatMap(found -> found)
        .toList();
  }

  private ClusterView view() {
    return survey.state().view();
  }

  private Stream<Finding> tooFewWorkers() {
    long online = view().workers().stream().filter(Worker::isOnline).count();
    int expected = expectedWorkers.orElse(1);
    return online >= expected
        ? Stream.empty()
        : Stream.of(
            new Finding(
                "too-few-workers",
                "Workers ONLINE: %d. There should be at least %d.".formatted(online, expected),
                online == 0 ? "Nothing is cached." : "The cache is smaller than planned.",
                "On each host that lacks its worker: " + Finding.start("worker")));
  }

  private Stream<Finding> staleEntries() {
    List<Worker> members = view().workers();
    return IntStream.range(0, members.size())
        .filter(i -> !members.get(i).isOnline())
        .mapToObj(
            i ->
                new Finding(
                    "stale-entry",
                    "Worker %s is OFFLINE but still in the ring.%s"
                        .formatted(Finding.name(members.get(i)), lastSeen(members.get(i))),
                    String.format(
                        Locale.ROOT,
                        "Its share, %.1f%% of all reads, comes from the UFS uncached.",
                        100 * view().ring().share(i)),
                    startOrRemove(members.get(i))));
  }

  private Stream<Finding> lostWorkers() {
    return survey.lostFromRing().stream()
        .map(
            worker ->
                new Finding(
                    "lost-worker",
                    "Worker %s left the ring without a drain or a removal.%s"
                        .formatted(Finding.name(worker), lastSeen(worker)),
                    "The cache is %s smaller, and the others read its pages from the UFS again."
                        .formatted(Sizes.rounded(worker.capacityBytes())),
                    startOrRemove(worker)));
  }

  private String lastSeen(Worker worker) {
    Survey.Sighting sighting = survey.lost().get(worker.id());
    return sighting == null
        ? ""
        : " It was last seen about " + sighting.time().truncatedTo(ChronoUnit.SECONDS) + ".";
  }

  private static String startOrRemove(Worker worker) {
    return "On %s: %s. If it is gone for good: ringcache process remove-worker -n %s"
        .formatted(worker.host(), Finding.start("worker"), worker.id());
  }

  private Stream<Finding> noCoordinator() {
    return survey.hasLeader()
        ? Stream.empty()
        : Stream.of(
            new Finding(
                "no-coordinator",
                "No coordinator leads.",
                "Jobs do not run, and dead workers are neither noted nor purged. Reads go on.",
                Finding.start("coordinator")));
  }

  private Stream<Finding> disagreements() {
    Map<List<String>, List<Worker>> groups = new LinkedHashMap<>();
    for (Worker worker : survey.state().workers()) {
      List<String> inForce = survey.disagreements().get(worker.id());
      if (inForce != null) {
        groups.computeIfAbsent(inForce, unused -> new ArrayList<>()).add(worker);
      }
    }
    return groups.entrySet().stream()
        .map(
            group ->
                new Finding(
                    "properties-disagree",
                    "The properties of %s differ from the ring's record: %s."
                        .formatted(
                            Finding.names(group.getValue()), String.join(", ", group.getKey())),
                    "The record is followed, so the file misleads. The ring changes if all workers get that file.",
                    "Write the record's values in the file, or change the record: ringcache ring set KEY=VALUE"));
  }

  private Stream<Finding> unevenCapacities() {
    LongSummaryStatistics sizes =
        view().workers().stream().mapToLong(Worker::capacityBytes).summaryStatistics();
    if (view().settings().provider() != Provider.DEFAULT
        || sizes.getCount() < 2
        || sizes.getMax() <= EVEN_CAPACITY_RATIO * sizes.getMin()) {
      return Stream.empty();
    }
    return Stream.of(
        new Finding(
            "uneven-capacities",
            "Capacities range from %s to %s, but DEFAULT gives all workers one share."
                .formatted(Sizes.rounded(sizes.getMin()), Sizes.rounded(sizes.getMax())),
            "The smallest worker evicts when the cache holds %s of its %s."
                .formatted(
                    Sizes.rounded(sizes.getMin() * sizes.getCount()),
                    Sizes.rounded(sizes.getSum())),
            "ringcache ring set provider=CAPACITY"));
  }
}
