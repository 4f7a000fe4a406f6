package io.ringcache.runtime;

import io.ringcache.membership.LeaseState;
import io.smallrye.health.api.AsyncHealthCheck;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.function.Predicate;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;
import org.eclipse.microprofile.health.Startup;

/** The three probes. They read two fields and never block, so a slow etcd cannot delay them. */
@Singleton
public class Probes {
  @Produces
  @Singleton
  @Liveness
  AsyncHealthCheck live() {
    return probe("live", LeaseState::isLive);
  }

  @Produces
  @Singleton
  @Readiness
  AsyncHealthCheck ready() {
    return probe("ready", lease -> lease.isReady() && Service.current().isStarted());
  }

  @Produces
  @Singleton
  @Startup
  AsyncHealthCheck started() {
    return probe("started", lease -> Service.current().isStarted());
  }

  private static AsyncHealthCheck probe(String name, Predicate<LeaseState> isUp) {
    return () -> {
      LeaseState lease = Service.current().leaseState();
      return Uni.createFrom()
          .item(
              HealthCheckResponse.named(name)
                  .status(isUp.test(lease))
                  .withData("lease", lease.label())
                  .build());
    };
  }
}
