package io.ringcache.web;

import io.ringcache.admin.RingAdmin;
import io.ringcache.config.ConfigException;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.Response.Status;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** {@code process drain-worker}, without the wait. */
@Path(Api.ROOT + "/drains")
public class DrainsResource {
  private final Api api;

  DrainsResource(Api api) {
    this.api = api;
  }

  @POST
  public Response start(String json) {
    Body body = new Body(json, "workers", "force");
    Set<UUID> workers =
        body.textList("workers").stream()
            .map(WorkersResource::workerId)
            .collect(Collectors.toSet());
    if (workers.isEmpty()) {
      throw Refusal.badRequest("The field 'workers' must name at least one worker.");
    }
    return change(
        ring -> ring.startDrain(workers, body.flag("force")),
        "The workers are draining or drained.");
  }

  @DELETE
  @Path("{uuid}")
  public Response cancel(@PathParam("uuid") String uuid) {
    UUID worker = WorkersResource.workerId(uuid);
    return change(ring -> ring.cancelDrain(Set.of(worker)), "The worker is not draining any more.");
  }

  private Response change(Consumer<RingAdmin> change, String done) {
    try {
      change.accept(api.backend().admin().ringChanges());
      return Replies.message(Status.OK, done);
    } catch (ConfigException refused) {
      return Replies.message(Status.CONFLICT, String.valueOf(refused.getMessage()));
    }
  }
}
