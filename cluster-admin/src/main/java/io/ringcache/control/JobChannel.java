package io.ringcache.control;

import io.grpc.ManagedChannel;
import io.grpc.stub.MetadataUtils;
import io.ringcache.control.v1.WorkerJobsGrpc;
import io.ringcache.control.v1.WorkerJobsGrpc.WorkerJobsFutureStub;
import io.ringcache.membership.Worker;
import io.ringcache.trust.Channels;
import io.ringcache.trust.ClientTls;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A connection to one worker, for a job's calls. After a failure, open a new one. */
public final class JobChannel implements AutoCloseable {
  private static final Duration LOOKUP_LIMIT = Duration.ofSeconds(3);

  private final ManagedChannel channel;
  private final WorkerJobsFutureStub stub;

  /** Throws an {@link io.grpc.StatusRuntimeException} if the worker's host is unknown. */
  public JobChannel(Worker worker, CallProof proof, @Nullable ClientTls tls) {
    channel = Channels.openService(worker.host(), worker.webPort(), tls, LOOKUP_LIMIT);
    stub =
        WorkerJobsGrpc.newFutureStub(channel)
            .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(proof.headers()));
  }

  /** For one call, which fails once the time is up. */
  public WorkerJobsFutureStub within(Duration limit) {
    return stub.withDeadlineAfter(limit);
  }

  /** Cancels the calls in flight. */
  @Override
  public void close() {
    channel.shutdownNow();
  }
}
