package io.ringcache.faults;

import io.ringcache.harness.Child;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** What happens to a worker's process, and to its place in the ring. */
record WorkerFaults(Scene scene, Scene.Node node, Random details) {
  private static final List<String> SETTINGS =
      List.of(
          "mode=static",
          "mode=dynamic",
          "virtual-nodes=500",
          "virtual-nodes=2000",
          "stripe-size=32KB",
          "stripe-size=128KB");

  Cure inject(Trouble trouble) throws IOException {
    return switch (trouble) {
      case KILL_WORKER -> takeDown(node, Child::kill);
      case STOP_WORKER -> takeDown(node, Child::stop);
      case FREEZE_WORKER -> {
        node.down().begin();
        yield thenUp(Cure.afterFreezing(node.service().process()));
      }
      case RUN_OUT_OF_DESCRIPTORS -> {
        node.down().begin();
        yield thenUp(node.service().process().forbidNewDescriptors()::run);
      }
      case DRAIN_WORKER -> drain(node.service().id().toString());
      case REPLACE_WORKER -> replace(node.service().id().toString());
      case CHANGE_RING ->
          scene.attempt("ring", "set", SETTINGS.get(details.nextInt(SETTINGS.size())));
      default -> throw new IllegalArgumentException(trouble.name());
    };
  }

  /** Ends the process. The cure starts it again. */
  static Cure takeDown(Scene.Node node, Consumer<Child> end) {
    Service worker = node.service();
    node.down().begin();
    end.accept(worker.process());
    return () -> {
      Child process = worker.launch().process();
      // A worker that was draining is not ready, but does serve.
      process.await(
          "it serves",
          Waiting.USUAL_LIMIT,
          () ->
              worker.isUp("started")
                  && worker.metrics().sum("ringcache_lease_state", "state", "joining") == 0);
      node.down().end();
    };
  }

  private Cure thenUp(Cure cure) {
    return () -> {
      cure.apply();
      node.down().end();
    };
  }

  private Cure drain(String id) {
    Cure giveUp = scene.attempt("process", "drain-worker", "-n", id);
    return () -> {
      giveUp.apply();
      scene.insist("process", "drain-worker", "--cancel", "-n", id);
    };
  }

  /** The machine is lost for good, and a new one joins with its address. */
  private Cure replace(String id) throws IOException {
    Cure join = takeDown(node, Child::kill);
    scene.replacedWorkers.add(id);
    Files.delete(node.service().identityFile());
    node.disks().forEach(disk -> DiskFaults.empty(node, disk));
    return () -> {
      join.apply();
      scene.insist("process", "remove-worker", "-n", id);
    };
  }
}
