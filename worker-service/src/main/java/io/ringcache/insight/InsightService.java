package io.ringcache.insight;

import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import io.quarkus.arc.Arc;
import io.quarkus.arc.Unremovable;
import io.quarkus.grpc.GrpcService;
import io.ringcache.control.insight.v1.CachedBytes;
import io.ringcache.control.insight.v1.Examination;
import io.ringcache.control.insight.v1.ExamineRequest;
import io.ringcache.control.insight.v1.StripesOfVersion;
import io.ringcache.control.insight.v1.Traffic;
import io.ringcache.control.insight.v1.TrafficRequest;
import io.ringcache.control.insight.v1.WorkerInsightGrpc;
import io.smallrye.common.annotation.Blocking;
import jakarta.inject.Singleton;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers the doctor's and the ring page's calls, on Quarkus' blocking threads. */
@GrpcService
public class InsightService extends WorkerInsightGrpc.WorkerInsightImplBase {
  private record Parts(Examiner examiner, Tallies tallies) {}

  /** The web port opens before the worker has anything to tell. */
  @Singleton
  @Unremovable
  static class Subject {
    private volatile @Nullable Parts parts;
  }

  private final Subject subject;

  InsightService(Subject subject) {
    this.subject = subject;
  }

  public static void serve(Examiner examiner, Tallies tallies) {
    Arc.requireContainer().instance(Subject.class).get().parts = new Parts(examiner, tallies);
  }

  @Override
  @Blocking
  public void examine(ExamineRequest request, StreamObserver<Examination> reply) {
    answer(reply, parts -> parts.examiner().examine());
  }

  @Override
  @Blocking
  public void countTraffic(TrafficRequest request, StreamObserver<Traffic> reply) {
    answer(reply, parts -> parts.tallies().traffic());
  }

  @Override
  @Blocking
  public void countCached(StripesOfVersion request, StreamObserver<CachedBytes> reply) {
    answer(reply, parts -> parts.tallies().cached(request));
  }

  private <T> void answer(StreamObserver<T> reply, Function<Parts, T> call) {
    Parts parts = subject.parts;
    if (parts == null) {
      reply.onError(Status.UNAVAILABLE.withDescription("the worker is starting").asException());
    } else {
      reply.onNext(call.apply(parts));
      reply.onCompleted();
    }
  }
}
