package io.ringcache.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.restassured.RestAssured;
import io.restassured.path.json.JsonPath;
import io.restassured.specification.RequestSpecification;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Service;
import io.ringcache.harness.Waiting;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** One coordinator's REST API, which is quicker to poll than the CLI. */
public record JobApi(Service coordinator, String token) {
  public static JobApi of(Cluster cluster, Service coordinator) {
    return new JobApi(coordinator, cluster.run("token").succeeded().out().strip());
  }

  JobApi at(Service other) {
    return new JobApi(other, token);
  }

  RequestSpecification withoutToken() {
    return RestAssured.given().baseUri(coordinator.webEndpoint().toString()).basePath("/api/v1");
  }

  RequestSpecification call() {
    return withoutToken().header("Authorization", "Bearer " + token);
  }

  /** Submits a load, and returns its id. */
  public String load(String path, Map<String, ?> options) {
    Map<String, Object> body = new HashMap<>(options);
    body.putAll(Map.of("type", "LOAD", "path", path));
    return submit(body);
  }

  public String free(String path) {
    return submit(Map.of("type", "FREE", "path", path));
  }

  private String submit(Map<String, ?> body) {
    var reply = call().contentType("application/json").body(body).post("/jobs");
    assertThat(reply.statusCode()).as(reply.asString()).isEqualTo(201);
    return reply.path("id");
  }

  JsonPath job(String id) {
    return call().get("/jobs/" + id).then().statusCode(200).extract().jsonPath();
  }

  JsonPath await(String id, String what, Predicate<JsonPath> condition) {
    return Waiting.await(what).until(() -> job(id), condition);
  }

  JsonPath awaitEnd(String id) {
    return awaitEnd(id, Waiting.USUAL_LIMIT);
  }

  private JsonPath awaitEnd(String id, Duration limit) {
    return Waiting.upTo(limit, "the job ends")
        .pollInterval(Duration.ofMillis(200))
        .until(
            () -> job(id), job -> !List.of("WAITING", "RUNNING").contains(job.getString("state")));
  }

  JsonPath succeeds(String id) {
    return succeeds(id, Waiting.USUAL_LIMIT);
  }

  public JsonPath succeeds(String id, Duration limit) {
    JsonPath job = awaitEnd(id, limit);
    assertThat(job.getString("state")).as(job.prettify()).isEqualTo("SUCCEEDED");
    return job;
  }

  /** From its submission to its end. */
  public static double secondsOf(JsonPath job) {
    Instant submitted = Instant.parse(job.getString("submittedAt"));
    return Duration.between(submitted, Instant.parse(job.getString("endedAt"))).toMillis() / 1e3;
  }

  JsonPath fails(String id) {
    JsonPath job = awaitEnd(id);
    assertThat(job.getString("state")).as(job.prettify()).isEqualTo("FAILED");
    return job;
  }
}
