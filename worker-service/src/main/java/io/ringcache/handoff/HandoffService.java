package io.ringcache.handoff;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import io.quarkus.arc.Arc;
import io.quarkus.arc.Unremovable;
import io.quarkus.grpc.GrpcService;
import io.ringcache.control.handoff.v1.ForecastRequest;
import io.ringcache.control.handoff.v1.OfferReply;
import io.ringcache.control.handoff.v1.OfferRequest;
import io.ringcache.control.handoff.v1.PageFlags;
import io.ringcache.control.handoff.v1.PageHandoffGrpc;
import io.ringcache.control.handoff.v1.PageList;
import io.ringcache.control.handoff.v1.ReportRequest;
import io.ringcache.control.handoff.v1.WorkerForecast;
import io.ringcache.control.handoff.v1.WorkerProgress;
import io.ringcache.object.ReadException;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers handoff's calls, from the event loop. */
@GrpcService
public class HandoffService extends PageHandoffGrpc.PageHandoffImplBase {
  /** The web port opens before the worker has a handoff to ask. */
  @Singleton
  @Unremovable
  static class Subject {
    private volatile @Nullable Handoff handoff;
  }

  private final Subject subject;

  HandoffService(Subject subject) {
    this.subject = subject;
  }

  public static void serve(Handoff handoff) {
    Arc.requireContainer().instance(Subject.class).get().handoff = handoff;
  }

  @Override
  public void offer(OfferRequest request, StreamObserver<OfferReply> reply) {
    answer(reply, handoff -> handoff.offered(request));
  }

  @Override
  public void compare(PageList request, StreamObserver<PageFlags> reply) {
    answer(reply, handoff -> completedFuture(handoff.compare(request)));
  }

  @Override
  public void forecast(ForecastRequest request, StreamObserver<WorkerForecast> reply) {
    answer(reply, handoff -> handoff.forecast(request.getRing().toByteArray()));
  }

  @Override
  public void report(ReportRequest request, StreamObserver<WorkerProgress> reply) {
    answer(reply, handoff -> completedFuture(handoff.progress()));
  }

  private <T> void answer(StreamObserver<T> reply, Function<Handoff, CompletableFuture<T>> call) {
    Handoff handoff = subject.handoff;
    if (handoff == null) {
      reply.onError(Status.UNAVAILABLE.withDescription("the worker is starting").asException());
      return;
    }
    var unused =
        call.apply(handoff)
            .whenComplete(
                (result, thrown) -> {
                  if (thrown == null) {
                    reply.onNext(result);
                    reply.onCompleted();
                  } else {
                    String why = ReadException.from(thrown).getMessage();
                    reply.onError(Status.ABORTED.withDescription(why).asException());
                  }
                });
  }
}
