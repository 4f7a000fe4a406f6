package io.ringcache.runtime;

import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.quarkus.grpc.GlobalInterceptor;
import io.ringcache.control.CallProof;
import jakarta.inject.Singleton;

/** Refuses every gRPC call that carries no proof of the cluster secret. */
@Singleton
@GlobalInterceptor
public class ProofInterceptor implements ServerInterceptor {
  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    ServiceContext context = Service.current();
    if (new CallProof(context.settings(), context.secret()).isIn(headers)) {
      return next.startCall(call, headers);
    }
    call.close(
        Status.UNAUTHENTICATED.withDescription("no proof of this cluster's secret"),
        new Metadata());
    return new ServerCall.Listener<>() {};
  }
}
