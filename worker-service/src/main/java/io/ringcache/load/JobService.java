package io.ringcache.load;

import com.google.common.base.Throwables;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.quarkus.arc.Arc;
import io.quarkus.arc.Unremovable;
import io.quarkus.grpc.GrpcService;
import io.ringcache.control.v1.Batch;
import io.ringcache.control.v1.BatchResult;
import io.ringcache.control.v1.FreeNumber;
import io.ringcache.control.v1.FreeResult;
import io.ringcache.control.v1.Pass;
import io.ringcache.control.v1.PassState;
import io.ringcache.control.v1.WorkerJobsGrpc;
import jakarta.inject.Singleton;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Hands the coordinator's calls to the {@link Loader}, on the event loop. */
@GrpcService
public class JobService extends WorkerJobsGrpc.WorkerJobsImplBase {
  /** The web port opens before there is a loader. */
  @Singleton
  @Unremovable
  static class Target {
    volatile @Nullable Loader loader;
  }

  private final Target target;

  JobService(Target target) {
    this.target = target;
  }

  public static void serve(Loader loader) {
    Arc.requireContainer().instance(Target.class).get().loader = loader;
  }

  @Override
  public void beginPass(Pass pass, StreamObserver<PassState> reply) {
    answer(reply, (loader, cancelled) -> loader.begin(pass));
  }

  @Override
  public void load(Batch batch, StreamObserver<BatchResult> reply) {
    answer(reply, (loader, cancelled) -> loader.load(batch, cancelled));
  }

  @Override
  public void endPass(Pass pass, StreamObserver<PassState> reply) {
    answer(reply, (loader, cancelled) -> loader.end(pass));
  }

  @Override
  public void awaitFree(FreeNumber free, StreamObserver<FreeResult> reply) {
    answer(reply, (loader, cancelled) -> loader.awaitFree(free));
  }

  private <T> void answer(
      StreamObserver<T> reply, BiFunction<Loader, BooleanSupplier, CompletableFuture<T>> call) {
    AtomicBoolean cancelled = new AtomicBoolean();
    ((ServerCallStreamObserver<T>) reply).setOnCancelHandler(() -> cancelled.set(true));
    CompletableFuture<T> result;
    try {
      Loader loader = target.loader;
      if (loader == null) {
        throw Status.UNAVAILABLE.withDescription("it is starting").asRuntimeException();
      }
      result = call.apply(loader, cancelled::get);
    } catch (RuntimeException refused) {
      result = CompletableFuture.failedFuture(refused);
    }
    var unused =
        result.whenComplete(
            (value, thrown) -> {
              if (cancelled.get()) {
                return;
              }
              if (thrown == null) {
                reply.onNext(value);
                reply.onCompleted();
              } else {
                reply.onError(statusOf(Throwables.getRootCause(thrown)));
              }
            });
  }

  private static StatusRuntimeException statusOf(Throwable cause) {
    return cause instanceof StatusRuntimeException status
        ? status
        : Status.UNAVAILABLE.withDescription(cause.toString()).asRuntimeException();
  }
}
