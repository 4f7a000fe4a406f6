package io.ringcache.cli;

import io.ringcache.admin.ClusterAdmin;
import io.ringcache.admin.HandoffState;
import io.ringcache.admin.PlanReport;
import io.ringcache.admin.RingAdmin;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "drain-worker",
    description = "Take workers out of the ring, and wait until the others have their caches.")
final class DrainCommand implements Callable<Integer> {
  @Option(
      names = {"-n", "--name"},
      required = true,
      arity = "1..*",
      split = ",",
      paramLabel = "UUID",
      converter = ProcessCommand.WorkerId.class,
      description = "Their WorkerIDs, from `info nodes`.")
  Set<UUID> workers = new LinkedHashSet<>();

  @Option(names = "--cancel", description = "Put draining or drained workers back into the ring.")
  boolean cancel;

  @Option(names = "--force", description = "Go ahead even if no worker is left in the ring.")
  boolean force;

  private final Set<String> reportedObstacles = new HashSet<>();
  private long totalBytes;

  @Override
  public Integer call() throws InterruptedException {
    try (ClusterAdmin admin = Surroundings.connect()) {
      if (cancel) {
        admin.ringChanges().cancelDrain(workers);
        workers.forEach(id -> System.out.println("Worker " + id + " is not draining any more."));
      } else {
        drain(admin.ringChanges());
      }
    }
    return 0;
  }

  private void drain(RingAdmin ring) throws InterruptedException {
    PlanReport plan = ring.plan(RingAdmin.Proposal.ofRemoval(workers));
    ring.startDrain(workers, force);
    System.out.println(plan.summary());
    try (ProgressBar bar = new ProgressBar("Draining")) {
      ring.awaitDrained(workers, state -> show(state, bar));
    }
    workers.forEach(id -> System.out.println("Worker " + id + " is drained, and can be stopped."));
  }

  private void show(HandoffState state, ProgressBar bar) {
    for (String obstacle : state.obstacles()) {
      if (reportedObstacles.add(obstacle)) {
        bar.close();
        System.err.println(obstacle);
      }
    }
    totalBytes = Math.max(totalBytes, state.pendingBytes());
    bar.update(totalBytes - state.pendingBytes(), totalBytes);
  }
}
