package io.ringcache.faults;

import io.ringcache.harness.Child;
import io.ringcache.harness.Etcd;
import io.ringcache.harness.Fault;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Draws faults from a seed, and applies one or two at a time. */
final class Nemesis {
  /** Ends a fault. */
  private interface Cure {
    void apply() throws IOException;
  }

  private enum Kind {
    KILL_WORKER,
    STOP_WORKER,
    FREEZE_WORKER,
    CUT_WORKER_FROM_ETCD,
    DRAIN_WORKER,
    FLIP_BITS,
    TEAR_TAILS,
    DELETE_CACHE,
    KILL_COORDINATOR,
    FREEZE_COORDINATOR,
    KILL_ETCD,
    FREEZE_ETCD,
    WIPE_ETCD,
    CHANGE_RING,
    UFS_500,
    UFS_503,
    UFS_STALL,
    UFS_SHORT_BODY,
    UFS_IGNORES_RANGE,
    UFS_IGNORES_CONDITION;

    /** Faults of one group exclude each other, apart from those of different workers. */
    String group() {
      return name().startsWith("UFS")
          ? "UFS"
          : name().endsWith("COORDINATOR")
              ? "coordinator"
              : name().matches("[A-Z]+_ETCD") ? "etcd" : "worker";
    }
  }

  private static final List<String> SETTINGS =
      List.of(
          "mode=static",
          "mode=dynamic",
          "virtual-nodes=500",
          "virtual-nodes=2000",
          "stripe-size=32KB",
          "stripe-size=128KB");

  final Map<String, Integer> applied = new TreeMap<>();
  private final Scene scene;
  private final Random random;

  Nemesis(Scene scene, Random random) {
    this.scene = scene;
    this.random = random;
  }

  int count() {
    return applied.values().stream().mapToInt(Integer::intValue).sum();
  }

  void round() throws IOException, InterruptedException {
    Kind first = draw();
    Kind second = draw();
    int worker = random.nextInt(scene.workers.size());
    int other = (worker + 1 + random.nextInt(scene.workers.size() - 1)) % scene.workers.size();
    // One in five outlasts a lease.
    long millis = random.nextInt(5) == 0 ? 2500 + random.nextInt(1500) : random.nextInt(600);

    Cure firstCure = inject(first, worker);
    Cure secondCure =
        second.group().equals("worker") || !second.group().equals(first.group())
            ? inject(second, other)
            : () -> {};
    Thread.sleep(millis);
    // A drain cannot be cancelled while etcd is away.
    for (Cure cure :
        second.group().equals("etcd")
            ? List.of(secondCure, firstCure)
            : List.of(firstCure, secondCure)) {
      cure.apply();
    }
    Thread.sleep(random.nextInt(400));
  }

  private Kind draw() {
    return Kind.values()[random.nextInt(Kind.values().length)];
  }

  private Cure inject(Kind kind, int worker) throws IOException {
    Scene.Node node = scene.workers.get(worker);
    // Its own, so that what the files happen to hold does not change the schedule.
    Random details = new Random(random.nextLong());
    System.out.printf(
        "%s: %s%s%n",
        Instant.now(), kind, kind.group().equals("worker") ? ", " + node.service() : "");
    applied.merge(kind.name(), 1, Integer::sum);
    Etcd etcd = scene.cluster.etcd();
    return switch (kind) {
      case KILL_WORKER -> whileDown(node, Child::kill, () -> {});
      case STOP_WORKER -> whileDown(node, Child::stop, () -> {});
      case FLIP_BITS -> whileDown(node, Child::kill, () -> damage(node, details, false));
      case TEAR_TAILS -> whileDown(node, Child::kill, () -> damage(node, details, true));
      case FREEZE_WORKER -> {
        node.down().begin();
        Cure thaw = freeze(node.service().process());
        yield () -> {
          thaw.apply();
          node.down().end();
        };
      }
      case CUT_WORKER_FROM_ETCD -> {
        node.etcdLink().cut();
        yield node.etcdLink()::mend;
      }
      case DRAIN_WORKER -> drain(node.service().id().toString());
      case DELETE_CACHE -> {
        filesOf(node)
            .filter(file -> file.getParent().endsWith("segments"))
            .forEach(file -> file.toFile().delete());
        yield () -> {};
      }
      case KILL_COORDINATOR -> {
        scene.coordinator.process().kill();
        yield scene.coordinator::launch;
      }
      case FREEZE_COORDINATOR -> freeze(scene.coordinator.process());
      case KILL_ETCD -> {
        etcd.process().kill();
        yield etcd::start;
      }
      case FREEZE_ETCD -> freeze(etcd.process());
      case WIPE_ETCD -> {
        etcd.wipe();
        yield etcd::start;
      }
      case CHANGE_RING ->
          inBackground("ring", "set", SETTINGS.get(details.nextInt(SETTINGS.size())));
      case UFS_500 -> spoilUfs(details, new Fault.Status(500, "InternalError"));
      case UFS_503 -> spoilUfs(details, new Fault.Status(503, "SlowDown"));
      case UFS_STALL -> spoilUfs(details, new Fault.StallAt(details.nextInt(4000)));
      case UFS_SHORT_BODY -> spoilUfs(details, new Fault.CutAt(details.nextInt(4000)));
      case UFS_IGNORES_RANGE -> spoilUfs(details, new Fault.IgnoreRange());
      case UFS_IGNORES_CONDITION -> spoilUfs(details, new Fault.IgnoreCondition());
    };
  }

  private static Cure whileDown(Scene.Node node, Consumer<Child> end, Cure meanwhile)
      throws IOException {
    node.down().begin();
    end.accept(node.service().process());
    meanwhile.apply();
    return () -> {
      Child process = node.service().launch().process();
      // A worker that was draining is not ready, but does serve.
      process.await(
          "it serves",
          Waiting.USUAL_LIMIT,
          () ->
              node.service().isUp("started")
                  && node.service().metrics().sum("ringcache_lease_state", "state", "joining")
                      == 0);
      node.down().end();
    };
  }

  private static Cure freeze(Child process) {
    process.signal("STOP");
    return () -> process.signal("CONT");
  }

  private Cure drain(String id) {
    Cure giveUp = inBackground("process", "drain-worker", "-n", id);
    return () -> {
      giveUp.apply();
      Waiting.await("the drain is cancelled")
          .until(
              () ->
                  scene.cluster.run("process", "drain-worker", "--cancel", "-n", id).status() == 0);
    };
  }

  private Cure inBackground(String... words) {
    return scene.sandbox.start(words[1], scene.cluster.command(words))::kill;
  }

  private Cure spoilUfs(Random details, Fault fault) {
    List<History> victims =
        scene.objects.stream().filter(object -> details.nextInt(16) == 0).toList();
    for (History object : victims) {
      object.ufsFaults.begin();
      scene.ufs.inject(object.key, fault);
    }
    return () -> {
      victims.forEach(object -> scene.ufs.heal(object.key));
      if (fault instanceof Fault.StallAt stall) {
        stall.release();
      }
      victims.forEach(object -> object.ufsFaults.end());
    };
  }

  /** The file that names the format is spared: a worker rightly refuses a format that it lacks. */
  private static void damage(Scene.Node node, Random details, boolean tears) throws IOException {
    for (Path path : filesOf(node).filter(file -> !file.endsWith("format")).toList()) {
      try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
        if (file.length() > 0 && details.nextInt(3) == 0) {
          long position = details.nextLong(file.length());
          file.seek(position);
          int flipped = file.read() ^ (1 << details.nextInt(8));
          file.seek(position);
          file.write(flipped);
          file.setLength(tears ? position : file.length());
        }
      }
    }
  }

  private static Stream<Path> filesOf(Scene.Node node) {
    return Stream.of("", "state", "segments")
        .flatMap(
            name ->
                Stream.of(
                    node.service()
                        .cacheFolder()
                        .resolve("ringcache")
                        .resolve(name)
                        .toFile()
                        .listFiles(file -> file.isFile())))
        .map(file -> file.toPath());
  }
}
