package io.ringcache.admin;

import io.ringcache.control.handoff.v1.WorkerProgress;
import io.ringcache.membership.Worker;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * How far the workers have got in putting their pages in place.
 *
 * @param layout the layout of the current ring
 * @param workers the workers in question, running or not
 * @param answers from those that answered
 */
public record HandoffState(String layout, List<Worker> workers, Map<UUID, WorkerProgress> answers) {
  /**
   * A running worker that does not answer, or has not seen the ring yet, may have pages to give.
   */
  public boolean isPending(Worker worker) {
    WorkerProgress answer = answers.get(worker.id());
    return worker.isRunning()
        && (answer == null || answer.getPending() || !answer.getLayout().equals(layout));
  }

  public long pendingWorkers() {
    return workers.stream().filter(this::isPending).count();
  }

  public long pendingBytes() {
    return answers.values().stream().mapToLong(WorkerProgress::getPendingBytes).sum();
  }

  /** A line for each worker that cannot go on. */
  public List<String> obstacles() {
    return answers.values().stream()
        .filter(answer -> !answer.getObstacle().isEmpty())
        .map(
            a ->
                Table.printable(
                    "Worker %s is waiting: %s.".formatted(a.getWorkerId(), a.getObstacle())))
        .sorted()
        .toList();
  }
}
