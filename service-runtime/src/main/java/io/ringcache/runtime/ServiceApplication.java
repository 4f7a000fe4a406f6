package io.ringcache.runtime;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.config.MeterFilter;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.ringcache.config.Keys;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

/** Ties a service's start and stop to Quarkus'. */
@Singleton
public class ServiceApplication implements QuarkusApplication {
  private final MeterRegistry meters;

  ServiceApplication(MeterRegistry meters) {
    this.meters = meters;
  }

  @Override
  public int run(String... arguments) {
    ServiceContext context = Service.current();
    context.start(meters);
    if (!context.hasFailed()) {
      Quarkus.waitForExit();
    }
    return context.hasFailed() ? 1 : 0;
  }

  void stop(@Observes ShutdownDelayInitiatedEvent event) {
    Service.current().stop();
  }

  @Produces
  @Singleton
  static MeterFilter clusterLabel() {
    return MeterFilter.commonTags(
        Tags.of("cluster", Service.current().settings().get(Keys.CLUSTER_NAME)));
  }
}
