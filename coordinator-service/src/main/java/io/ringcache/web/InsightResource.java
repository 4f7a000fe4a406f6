package io.ringcache.web;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ringcache.membership.Worker;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Response;
import org.jspecify.annotations.Nullable;

/** What the ring page and Prometheus read. */
@Path(Api.ROOT)
public class InsightResource {
  private final Api api;

  InsightResource(Api api) {
    this.api = api;
  }

  @GET
  @Path("traffic")
  public Response traffic() throws InterruptedException {
    return Replies.ok(api.backend().admin().insight().traffic());
  }

  @GET
  @Path("stripes")
  public Response stripes(
      @QueryParam("path") @Nullable String path,
      @QueryParam("first") @DefaultValue("0") String first)
      throws InterruptedException {
    if (path == null || !first.matches("\\d{1,12}")) {
      throw Refusal.badRequest(
          "Give a file's 'path', and a stripe's number as 'first' if need be.");
    }
    return Replies.ok(api.backend().admin().insight().stripes(path, Long.parseLong(first)));
  }

  /** Prometheus' HTTP service discovery. It keeps its last list while this fails. */
  @GET
  @Path("targets")
  public Response targets() {
    ArrayNode groups = JsonNodeFactory.instance.arrayNode();
    for (Worker worker : api.backend().admin().nodes().workers()) {
      ObjectNode group = groups.addObject();
      group.putArray("targets").add(worker.webAddress());
      group
          .putObject("labels")
          .put("__meta_ringcache_worker", worker.id().toString())
          .put("__meta_ringcache_status", worker.status().name());
    }
    return Replies.ok(groups);
  }
}
