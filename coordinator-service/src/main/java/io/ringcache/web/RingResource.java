package io.ringcache.web;

import io.ringcache.config.ConfigException;
import io.ringcache.membership.RingEdit;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.Response.Status;

/** {@code info ring} and {@code ring set}. */
@Path(Api.ROOT + "/ring")
public class RingResource {
  private final Api api;

  RingResource(Api api) {
    this.api = api;
  }

  @GET
  public Response get() throws InterruptedException {
    return Replies.ok(api.backend().admin().ring().json());
  }

  @PATCH
  public Response set(String json) {
    try {
      RingEdit edit = RingEdit.parse(Body.properties(json));
      return Replies.message(Status.OK, api.backend().admin().ringChanges().set(edit));
    } catch (ConfigException refused) {
      throw Refusal.badRequest(String.valueOf(refused.getMessage()));
    }
  }
}
