package io.ringcache.coordinator;

import io.quarkus.runtime.annotations.QuarkusMain;
import io.ringcache.admin.ClusterAdmin;
import io.ringcache.config.Hosts;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import io.ringcache.job.Jobs;
import io.ringcache.membership.Coordination;
import io.ringcache.membership.Membership;
import io.ringcache.mount.MountSpec;
import io.ringcache.runtime.Service;
import io.ringcache.runtime.ServiceContext;
import io.ringcache.scheduler.Scheduler;
import io.ringcache.trust.ApiToken;
import io.ringcache.web.Api;
import org.slf4j.LoggerFactory;

/** The coordinator's process. */
@QuarkusMain
public final class CoordinatorMain {
  private CoordinatorMain() {}

  public static void main(String[] arguments) {
    Service.run(Keys.COORDINATOR_WEB_PORT, arguments, context -> start(context, arguments));
  }

  private static void start(ServiceContext context, String[] arguments) {
    Settings settings = context.settings();
    Coordination coordination =
        context.closeAtStop(
            new Coordination(
                context.membershipHost(), mount -> MountSpec.sealAgain(mount, context.secret())));
    Membership membership = coordination.membership();
    context.publish(membership);
    CoordinatorMetrics.register(context.meters(), coordination);
    ExpectedWorkers.register(context.meters(), settings, () -> Settings.load(arguments));
    Scheduler scheduler =
        context.closeAtStop(
            new Scheduler(coordination, settings, context.secret(), context.meters()));
    Api.serve(
        new Api.Backend(
            context.closeAtStop(ClusterAdmin.connect(settings)),
            context.closeAtStop(Jobs.connect(settings)),
            new ApiToken(context.secret(), settings.get(Keys.CLUSTER_NAME)),
            Hosts.isLoopback(context.bindHost()) && !requiresSignatures(settings)));
    LoggerFactory.getLogger(CoordinatorMain.class)
        .info(
            "Coordinator of cluster {} on {}",
            settings.get(Keys.CLUSTER_NAME),
            Hosts.withPort(context.bindHost(), settings.get(Keys.COORDINATOR_WEB_PORT)));
    coordination.start();
    scheduler.start();
  }

  /** Then the names of mounts and files are for those who have a key. */
  private static boolean requiresSignatures(Settings settings) {
    return (settings.isSet(Keys.S3_ACCESS_KEY) || settings.isSet(Keys.S3_KEYS_FILE))
        && !settings.get(Keys.S3_ANONYMOUS);
  }
}
