package io.ringcache.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.ringcache.admin.OperationException;
import io.ringcache.config.ConfigException;
import io.ringcache.etcd.EtcdException;
import io.ringcache.job.JobException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.Response.Status;
import jakarta.ws.rs.core.Response.StatusType;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.slf4j.LoggerFactory;

/** Every reply is JSON, written from a tree, and every error has a {@code message}. */
class Replies {
  static Response json(StatusType status, JsonNode body) {
    return Response.status(status)
        .type(MediaType.APPLICATION_JSON_TYPE.withCharset("UTF-8"))
        .header("X-Content-Type-Options", "nosniff")
        .header(HttpHeaders.CACHE_CONTROL, "no-store")
        .header(HttpHeaders.WWW_AUTHENTICATE, status == Status.UNAUTHORIZED ? "Bearer" : null)
        .entity(body + "\n")
        .build();
  }

  static Response ok(JsonNode body) {
    return json(Status.OK, body);
  }

  static Response message(StatusType status, String message) {
    return json(status, JsonNodeFactory.instance.objectNode().put("message", message));
  }

  @ServerExceptionMapper
  Response failure(RuntimeException thrown) {
    String message = String.valueOf(thrown.getMessage());
    if (thrown instanceof Refusal refusal) {
      return message(refusal.status, message);
    }
    if (thrown instanceof JobException || thrown instanceof OperationException) {
      return message(Status.BAD_REQUEST, message);
    }
    if (thrown instanceof EtcdException || thrown instanceof ConfigException) {
      return message(Status.SERVICE_UNAVAILABLE, message);
    }
    if (thrown instanceof WebApplicationException web) {
      StatusType status = web.getResponse().getStatusInfo();
      return message(status, status.getReasonPhrase() + ". See " + Api.ROOT + "/openapi.yaml.");
    }
    LoggerFactory.getLogger(Replies.class).error("A request failed unexpectedly", thrown);
    return message(Status.INTERNAL_SERVER_ERROR, "Unexpected failure. See the coordinator's log.");
  }
}
