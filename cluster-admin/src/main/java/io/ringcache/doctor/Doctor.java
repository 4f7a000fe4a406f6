package io.ringcache.doctor;

import io.ringcache.admin.ClusterAdmin;
import io.ringcache.admin.HandoffState;
import io.ringcache.admin.RingReport;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.control.insight.v1.Examination;
import io.ringcache.control.insight.v1.ExamineRequest;
import io.ringcache.control.insight.v1.WorkerInsightGrpc;
import io.ringcache.etcd.EndpointHealth;
import io.ringcache.membership.Survey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Gathers the facts, from etcd and from each worker, and has them checked. It changes nothing. */
public final class Doctor {
  /** Longer than a worker takes to give up on a mount or on another worker. */
  private static final Duration EXAMINATION_LIMIT = Duration.ofSeconds(15);

  private Doctor() {}

  public static Diagnosis examine(Settings settings) throws InterruptedException {
    List<CompletableFuture<EndpointHealth>> asked =
        settings.get(Keys.ETCD_ENDPOINTS).stream()
            .map(
                endpoint ->
                    CompletableFuture.supplyAsync(
                        () -> EndpointHealth.of(settings, endpoint),
                        task -> new Thread(task).start()))
            .toList();
    try (ClusterAdmin admin = ClusterAdmin.connect(settings)) {
      List<EndpointHealth> endpoints = asked.stream().map(CompletableFuture::join).toList();
      List<Finding> findings = new ArrayList<>(EtcdChecks.of(endpoints));
      if (endpoints.stream().anyMatch(endpoint -> endpoint.failure().isEmpty())) {
        Survey survey = admin.survey();
        RingReport ring = admin.ring();
        findings.addAll(new RingChecks(survey, settings.get(Keys.EXPECTED_WORKERS)).findings());
        findings.addAll(WorkerChecks.of(ring.handoff(), examineWorkers(admin, ring.handoff())));
      }
      return new Diagnosis(findings);
    }
  }

  /** A frozen worker has been found out by now, and is not waited for again. */
  private static Map<UUID, Examination> examineWorkers(ClusterAdmin admin, HandoffState polled)
      throws InterruptedException {
    return admin
        .poll()
        .ask(
            polled.workers().stream()
                .filter(worker -> polled.answers().containsKey(worker.id()))
                .toList(),
            (worker, channel) ->
                WorkerInsightGrpc.newFutureStub(channel)
                    .examine(ExamineRequest.getDefaultInstance()),
            EXAMINATION_LIMIT);
  }
}
