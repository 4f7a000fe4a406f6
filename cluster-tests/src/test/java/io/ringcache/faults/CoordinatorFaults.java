package io.ringcache.faults;

import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** What happens to one of the two coordinators. */
record CoordinatorFaults(Scene scene, Checker checker, Random details) {
  /** A load saves its progress several times in this time. */
  private static final Duration TIME_TO_WRITE = Duration.ofMillis(1500);

  Cure inject(Trouble trouble) {
    Service victim = scene.coordinators.get(details.nextInt(2));
    return switch (trouble) {
      case KILL_COORDINATOR -> {
        victim.process().kill();
        yield victim::launch;
      }
      case FREEZE_COORDINATOR -> Cure.afterFreezing(victim.process());
      case DEPOSE_LEADER -> depose("job-" + Long.toHexString(details.nextLong()));
      default -> throw new IllegalArgumentException(trouble.name());
    };
  }

  /** The leader sleeps through the loss of its lead and the end of its job, and then wakes. */
  private Cure depose(String key) {
    scene.ufs.put(key, 4_000_000);
    String path = "--path=/data/" + key;
    scene.insist("job", "load", path, "--submit", "--bandwidth=128KB");
    Waiting.await("the load runs").until(() -> !progress(path).contains("WAITING"));
    Service leader = awaitLeaderAmong(scene.coordinators);
    Cure wake = Cure.afterFreezing(leader.process());
    awaitLeaderAmong(scene.coordinators.stream().filter(other -> other != leader).toList());
    Waiting.await("the load ends")
        .until(
            () -> {
              scene.cluster.run("job", "load", path, "--stop");
              return !progress(path).contains("RUNNING");
            });
    String atItsEnd = progress(path);
    return () -> {
      wake.apply();
      Thread.sleep(TIME_TO_WRITE);
      checker.jobEnded(atItsEnd, progress(path));
      scene.ufs.delete(key);
    };
  }

  private String progress(String path) {
    return scene.insist("job", "load", path, "--progress", "--format=JSON");
  }

  private static Service awaitLeaderAmong(List<Service> coordinators) {
    return Waiting.await("one of " + coordinators + " leads")
        .ignoreExceptions()
        .until(
            () ->
                coordinators.stream()
                    .filter(each -> each.metrics().sum("ringcache_coordinator_leader") == 1)
                    .toList(),
            leaders -> leaders.size() == 1)
        .getFirst();
  }
}
