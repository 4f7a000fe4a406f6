package io.ringcache.web;

import io.ringcache.admin.OperationException;
import io.ringcache.config.Values;
import io.ringcache.membership.WorkerIds;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.Response.Status;
import java.util.UUID;

/** {@code info nodes} and {@code process remove-worker}. */
@Path(Api.ROOT + "/workers")
public class WorkersResource {
  private final Api api;

  WorkersResource(Api api) {
    this.api = api;
  }

  @GET
  public Response list() {
    return Replies.ok(api.backend().admin().nodes().json());
  }

  @DELETE
  @Path("{uuid}")
  public Response remove(@PathParam("uuid") String uuid) {
    try {
      return Replies.message(Status.OK, api.backend().admin().removeWorker(workerId(uuid)));
    } catch (OperationException stillRunning) {
      return Replies.message(Status.CONFLICT, String.valueOf(stillRunning.getMessage()));
    }
  }

  static UUID workerId(String text) {
    return WorkerIds.parse(text)
        .orElseThrow(() -> Refusal.badRequest(Values.quote(text) + " is not a worker's UUID."));
  }
}
