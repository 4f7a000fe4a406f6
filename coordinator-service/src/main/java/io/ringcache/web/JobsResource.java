package io.ringcache.web;

import com.fasterxml.jackson.databind.JsonNode;
import io.ringcache.config.Values;
import io.ringcache.job.Job;
import io.ringcache.job.JobReport;
import io.ringcache.job.JobState;
import io.ringcache.job.JobType;
import io.ringcache.job.Jobs;
import io.ringcache.job.v1.LoadOptions;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.Response.Status;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The {@code job} commands. */
@Path(Api.ROOT + "/jobs")
public class JobsResource {
  private final Api api;

  JobsResource(Api api) {
    this.api = api;
  }

  @GET
  public Response list(
      @QueryParam("type") @Nullable String type, @QueryParam("state") @Nullable String state) {
    return Replies.ok(
        api.backend()
            .jobs()
            .list(
                type == null ? null : oneOf(JobType.values(), type),
                state == null ? null : oneOf(JobState.values(), state))
            .json());
  }

  @POST
  public Response submit(String json) {
    Body body =
        new Body(
            json,
            "type",
            "path",
            "skipIfExists",
            "verify",
            "metadataOnly",
            "bandwidth",
            "fileFilterRegx");
    JobType type = oneOf(JobType.values(), body.text("type"));
    LoadOptions options =
        LoadOptions.newBuilder()
            .setSkipIfExists(body.flag("skipIfExists"))
            .setVerify(body.flag("verify"))
            .setMetadataOnly(body.flag("metadataOnly"))
            .setBandwidth(body.textOrNumber("bandwidth").map(Jobs::bandwidth).orElse(0L))
            .setFileFilter(body.optionalText("fileFilterRegx").orElse(""))
            .build();
    if (type == JobType.FREE && !options.equals(LoadOptions.getDefaultInstance())) {
      throw Refusal.badRequest("A free takes only the fields 'type' and 'path'.");
    }
    Jobs.Submission submission = api.backend().jobs().submit(type, body.text("path"), options);
    return Replies.json(
        submission.joined() ? Status.OK : Status.CREATED, describe(submission.job()));
  }

  @GET
  @Path("{id}")
  public Response get(@PathParam("id") String id) {
    return Replies.ok(describe(find(id)));
  }

  @POST
  @Path("{id}/stop")
  public Response stop(@PathParam("id") String id) {
    return Replies.ok(describe(api.backend().jobs().stop(find(id))));
  }

  private Job find(String id) {
    return api.backend()
        .jobs()
        .get(id)
        .orElseThrow(
            () ->
                new Refusal(
                    Status.NOT_FOUND,
                    "There is no job %s. It may have expired.".formatted(Values.quote(id))));
  }

  private static JsonNode describe(Job job) {
    return new JobReport(job, job.path(), true).json();
  }

  private static <E extends Enum<E>> E oneOf(E[] values, String name) {
    return Arrays.stream(values)
        .filter(value -> value.name().equalsIgnoreCase(name))
        .findAny()
        .orElseThrow(
            () ->
                Refusal.badRequest(
                    "%s is not one of %s.".formatted(Values.quote(name), Arrays.toString(values))));
  }
}
