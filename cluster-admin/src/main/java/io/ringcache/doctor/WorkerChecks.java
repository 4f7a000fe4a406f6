package io.ringcache.doctor;

import static java.util.stream.Collectors.joining;

import io.ringcache.admin.HandoffState;
import io.ringcache.admin.Sizes;
import io.ringcache.config.Keys;
import io.ringcache.control.insight.v1.CacheFolder;
import io.ringcache.control.insight.v1.Examination;
import io.ringcache.control.insight.v1.Place;
import io.ringcache.membership.Worker;
import io.ringcache.peer.PeerProtocol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the workers' own answers show to be wrong. Pure. */
final class WorkerChecks {
  private static final String DRAIN = "ringcache process drain-worker -n ";

  private final Map<UUID, Examination> examinations;
  private final Map<UUID, Worker> examined = new TreeMap<>();
  private final List<Finding> findings = new ArrayList<>();

  private WorkerChecks(Map<UUID, Examination> examinations) {
    this.examinations = examinations;
  }

  static List<Finding> of(HandoffState polled, Map<UUID, Examination> examinations) {
    WorkerChecks checks = new WorkerChecks(examinations);
    for (Worker worker : polled.workers()) {
      Examination examination = examinations.get(worker.id());
      if (examination != null) {
        checks.examined.put(worker.id(), worker);
        examination.getFoldersList().forEach(folder -> checks.checkDisk(worker, folder));
      } else if (worker.isRunning()) {
        checks.add(
            "silent-worker",
            "Worker %s holds its lease, but does not answer at %s."
                .formatted(worker.id(), worker.webAddress()),
            "If it is dead or frozen, its reads fall back until the lease ends. It was not examined.",
            "Open that port to this host, or on %s: %s"
                .formatted(worker.host(), Finding.RESTART_WORKER));
      }
    }
    checks.checkPeers();
    checks.checkMounts();
    checks.checkStorage();
    checks.checkReleases();
    polled
        .obstacles()
        .forEach(
            line ->
                checks.add(
                    "stuck-handoff",
                    line,
                    "Its pages stay out of place, so misses ask it first, and its drain cannot end.",
                    "Mend the worker that it names. To follow the handoff: ringcache info ring"));
    return checks.findings;
  }

  private void checkDisk(Worker worker, CacheFolder folder) {
    String what =
        "The cache folder %s of worker %s"
            .formatted(folder.getPlace().getPath(), Finding.name(worker));
    if (!folder.getFailure().isEmpty()) {
      add(
          "failed-disk",
          what + " takes no pages: " + folder.getFailure() + ".",
          "If the worker has no other folder, its misses come from the UFS every time.",
          "Mend the disk; the worker tries it again by itself. To take the worker out: "
              + DRAIN
              + worker.id());
    } else if (folder.getRoomBytes() < folder.getCapacityBytes()) {
      add(
          "full-disk",
          "%s may take %s, but its disk has room for %s."
              .formatted(
                  what,
                  Sizes.rounded(folder.getCapacityBytes()),
                  Sizes.rounded(folder.getRoomBytes())),
          "The cache will fill the disk, and then some of its fills will fail.",
          "Free some space, or lower %s, and then: %s"
              .formatted(Keys.PAGE_STORE_SIZES, Finding.RESTART_WORKER));
    }
  }

  private void checkPeers() {
    examined.forEach(
        (id, target) ->
            group(
                    examination ->
                        Stream.ofNullable(examination.getPeerFailuresMap().get(id.toString())))
                .forEach(
                    (why, callers) ->
                        add(
                            "unreachable-worker",
                            "Worker %s cannot be reached by %s: %s."
                                .formatted(Finding.name(target), Finding.names(callers), why),
                            "They read its share from the UFS, uncached, and cannot hand pages to it.",
                            "Open ports %d and %d between the hosts, or correct its %s. To try it, on theirs: curl -i %s%s"
                                .formatted(
                                    target.dataPort(),
                                    target.webPort(),
                                    Keys.WORKER_HOSTNAME,
                                    target.dataAddress(),
                                    PeerProtocol.PING_PATH))));
  }

  private void checkMounts() {
    Map<String, String> causes = new HashMap<>();
    examinations.values().forEach(examination -> causes.putAll(examination.getMountFailuresMap()));
    group(examination -> examination.getMountFailuresMap().keySet().stream())
        .forEach(
            (name, workers) ->
                add(
                    "unreachable-mount",
                    "The mount /%s cannot be read by %s: %s"
                        .formatted(name, Finding.names(workers), causes.get(name)),
                    "Reads of it fail there, even of cached objects once their metadata has expired.",
                    "Mend the UFS or the workers' access to it. To drop the mount: ringcache mount remove --path /"
                        + name));
  }

  private void checkStorage() {
    group(
            examination ->
                examination.getFoldersList().stream()
                    .map(CacheFolder::getPlace)
                    .flatMap(WorkerChecks::transientKind))
        .forEach(
            (kind, workers) ->
                add(
                    "transient-cache",
                    "The cache of %s is on %s.".formatted(Finding.names(workers), kind),
                    "It is lost at a reboot, or when the container is replaced.",
                    "Point %s at a disk or a volume that lasts. Before the restart: %s%s"
                        .formatted(Keys.PAGE_STORE_DIRS, DRAIN, workers.getFirst().id())));
    group(examination -> transientKind(examination.getIdentityFile()))
        .forEach(
            (kind, workers) ->
                add(
                    "transient-identity",
                    "The identity file of %s is on %s.".formatted(Finding.names(workers), kind),
                    "If the cache's stamp goes with it, the worker returns as a new one, and leaves a stale entry.",
                    "Copy the file to storage that lasts (`cp`), and name the copy in "
                        + Keys.IDENTITY_FILE
                        + "."));
  }

  private static Stream<String> transientKind(Place place) {
    return Stream.of(place.getTransientKind()).filter(kind -> !kind.isEmpty());
  }

  private void checkReleases() {
    Map<String, List<Worker>> releases = group(examination -> Stream.of(examination.getRelease()));
    if (releases.size() > 1) {
      add(
          "mixed-versions",
          releases.entrySet().stream()
              .map(release -> release.getKey() + " runs on " + Finding.names(release.getValue()))
              .collect(joining("; ", "", ".")),
          "Only consecutive releases are meant to share a cluster, during an upgrade.",
          "Install one release everywhere. Then, a host at a time: " + Finding.RESTART_WORKER);
    }
  }

  /** The workers, under each thing that they said. */
  private Map<String, List<Worker>> group(Function<Examination, Stream<String>> said) {
    Map<String, List<Worker>> groups = new TreeMap<>();
    examined.forEach(
        (id, worker) ->
            said.apply(Objects.requireNonNull(examinations.get(id)))
                .distinct()
                .forEach(
                    key -> groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(worker)));
    return groups;
  }

  private void add(String kind, String problem, String effect, String cure) {
    findings.add(new Finding(kind, problem, effect, cure));
  }
}
