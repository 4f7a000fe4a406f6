package io.ringcache.faults;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Draws faults from a seed, and applies one or two at a time. */
final class Nemesis {
  final Map<Trouble, Integer> applied = new EnumMap<>(Trouble.class);
  private final Scene scene;
  private final Checker checker;
  private final List<Trouble> troubles;
  private final Random random;

  Nemesis(Scene scene, Checker checker, Set<Trouble> troubles, Random random) {
    this.scene = scene;
    this.checker = checker;
    this.troubles = troubles.stream().sorted().toList();
    this.random = random;
  }

  int count() {
    return applied.values().stream().mapToInt(Integer::intValue).sum();
  }

  void round() throws Exception {
    Trouble first = draw();
    Trouble second = draw();
    int workers = scene.workers.size();
    int worker = random.nextInt(workers);
    int other = (worker + 1 + random.nextInt(workers - 1)) % workers;
    // One in five outlasts a lease.
    long millis = random.nextInt(5) == 0 ? 2500 + random.nextInt(1500) : random.nextInt(600);

    List<Map.Entry<Trouble, Cure>> cures = new ArrayList<>();
    cures.add(Map.entry(first, inject(first, scene.workers.get(worker))));
    if (first.goesWith(second)) {
      cures.add(Map.entry(second, inject(second, scene.workers.get(other))));
    }
    Thread.sleep(millis);
    cures.sort(Comparator.comparing(cure -> cure.getKey().part));
    for (Map.Entry<Trouble, Cure> cure : cures) {
      cure.getValue().apply();
    }
    Thread.sleep(random.nextInt(400));
  }

  private Trouble draw() {
    return troubles.get(random.nextInt(troubles.size()));
  }

  private Cure inject(Trouble trouble, Scene.Node node) throws Exception {
    // Its own, so that what the files happen to hold does not change the schedule.
    Random details = new Random(random.nextLong());
    System.out.printf(
        "%s: %s%s%n",
        Instant.now(), trouble, trouble.part.isOfOneWorker() ? ", " + node.service() : "");
    applied.merge(trouble, 1, Integer::sum);
    return switch (trouble.part) {
      case ETCD -> new EtcdFaults(scene.etcd).inject(trouble);
      case LINK -> new LinkFaults(scene, node.service()).inject(trouble);
      case UFS -> new UfsFaults(scene, details).inject(trouble);
      case COORDINATOR -> new CoordinatorFaults(scene, checker, details).inject(trouble);
      case WORKER -> new WorkerFaults(scene, node, details).inject(trouble);
      case DISK -> new DiskFaults(node, details).inject(trouble);
    };
  }
}
