package io.ringcache.web;

import io.ringcache.admin.Mounts;
import io.ringcache.admin.OperationException;
import io.ringcache.mount.MountSpec;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.Response.Status;
import java.util.function.Supplier;

/** The {@code mount} commands. */
@Path(Api.ROOT + "/mounts")
public class MountsResource {
  private final Api api;

  MountsResource(Api api) {
    this.api = api;
  }

  @GET
  public Response list() {
    return Replies.ok(mounts().list().json());
  }

  /** Replaces a mount in one step, so that its keys can be rotated with no gap. */
  @PUT
  @Path("{name}")
  public Response put(@PathParam("name") String name, String json) {
    Body body = new Body(json, "ufsUri", "options", "immutable");
    MountSpec mount =
        valid(
            () ->
                new MountSpec(
                    name, body.text("ufsUri"), body.texts("options"), body.flag("immutable")));
    if (!mounts().list().mounts().contains(mount)) {
      Mounts.requireReadable(mount);
      mounts().replace(mount);
    }
    return Replies.message(
        Status.OK, "%s is mounted at /%s.".formatted(mount.ufsUri(), mount.name()));
  }

  @DELETE
  @Path("{name}")
  public Response remove(@PathParam("name") String name) {
    try {
      return Replies.message(Status.OK, mounts().remove(valid(() -> MountSpec.nameOf(name))));
    } catch (OperationException absent) {
      return Replies.message(Status.NOT_FOUND, String.valueOf(absent.getMessage()));
    }
  }

  private Mounts mounts() {
    return api.backend().admin().mounts();
  }

  private static <T> T valid(Supplier<T> parse) {
    try {
      return parse.get();
    } catch (IllegalArgumentException e) {
      throw Refusal.badRequest("Bad mount: " + e.getMessage() + ".");
    }
  }
}
