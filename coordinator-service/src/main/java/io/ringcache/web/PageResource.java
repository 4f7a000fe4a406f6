package io.ringcache.web;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.Response.Status;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** The ring page's files. They hold nothing of the cluster, so they need no token. */
@Path("/")
public class PageResource {
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  @GET
  public Response index() throws IOException {
    return file("index", "html");
  }

  @GET
  @Path("page/{name:[a-z]+}.{extension:css|js|svg}")
  public Response asset(@PathParam("name") String name, @PathParam("extension") String extension)
      throws IOException {
    return file(name, extension);
  }

  private static Response file(String name, String extension) throws IOException {
    try (InputStream file =
        PageResource.class.getResourceAsStream("/page/" + name + "." + extension)) {
      if (file == null) {
        throw new Refusal(Status.NOT_FOUND, "The ring page has no such file.");
      }
      return Response.ok(file.readAllBytes(), TYPES.get(extension) + ";charset=UTF-8")
          .header(
              "Content-Security-Policy",
              "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
          .header("X-Content-Type-Options", "nosniff")
          .header(HttpHeaders.CACHE_CONTROL, "no-cache")
          .build();
    }
  }
}
