package io.ringcache.web;

import io.quarkus.arc.Arc;
import io.quarkus.arc.Unremovable;
import io.ringcache.admin.ClusterAdmin;
import io.ringcache.job.Jobs;
import io.ringcache.trust.ApiToken;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Response.Status;
import org.jspecify.annotations.Nullable;

/** What the REST API works on. The web port opens before the coordinator has it. */
@Singleton
@Unremovable
public class Api {
  static final String ROOT = "/api/v1";

  /**
   * The same operations as the CLI's.
   *
   * @param openToLocalReads whether only this host can reach the port, and it may read with no key
   */
  public record Backend(ClusterAdmin admin, Jobs jobs, ApiToken token, boolean openToLocalReads) {}

  private volatile @Nullable Backend backend;

  public static void serve(Backend backend) {
    Arc.requireContainer().instance(Api.class).get().backend = backend;
  }

  Backend backend() {
    Backend current = backend;
    if (current == null) {
      throw new Refusal(Status.SERVICE_UNAVAILABLE, "The coordinator is starting. Try again.");
    }
    return current;
  }
}
