package io.ringcache.lifecycle;

import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import io.quarkus.arc.Unremovable;
import io.quarkus.grpc.GrpcService;
import io.ringcache.control.v1.DescribeRequest;
import io.ringcache.control.v1.Description;
import io.ringcache.control.v1.WorkerControlGrpc;
import io.ringcache.membership.Membership;
import io.ringcache.membership.WorkerIds;
import jakarta.inject.Singleton;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Answers control calls, on the event loop. */
@GrpcService
public class ControlService extends WorkerControlGrpc.WorkerControlImplBase {

  /** The worker to describe. The web port opens before it has an identity. */
  @Singleton
  @Unremovable
  static class Subject {
    private volatile @Nullable Function<DescribeRequest, Description> describer;

    void set(UUID id, Membership membership, LongSupplier cachedBytes) {
      describer =
          request ->
              Description.newBuilder()
                  .setWorkerId(id.toString())
                  .setInstanceId(membership.instance().toString())
                  .setCachedBytes(cachedBytes.getAsLong())
                  .setWentOnWithoutAsker(
                      membership.wentOnWithout(WorkerIds.parse(request.getAskerId()).orElse(null)))
                  .build();
    }
  }

  private final Subject subject;

  ControlService(Subject subject) {
    this.subject = subject;
  }

  @Override
  public void describe(DescribeRequest request, StreamObserver<Description> reply) {
    Function<DescribeRequest, Description> describer = subject.describer;
    if (describer == null) {
      reply.onError(Status.NOT_FOUND.withDescription("the worker is starting").asException());
      return;
    }
    reply.onNext(describer.apply(request));
    reply.onCompleted();
  }
}
