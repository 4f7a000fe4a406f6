package io.ringcache.web;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** The API's description. */
@Path(Api.ROOT + "/openapi.yaml")
public class OpenApiResource {
  @GET
  @Produces("application/yaml")
  public byte[] get() throws IOException {
    try (InputStream document = OpenApiResource.class.getResourceAsStream("/openapi.yaml")) {
      return Objects.requireNonNull(document).readAllBytes();
    }
  }
}
