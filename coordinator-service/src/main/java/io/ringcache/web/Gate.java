package io.ringcache.web;

import io.ringcache.config.Hosts;
import io.ringcache.trust.ApiToken;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response.Status;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jboss.resteasy.reactive.server.SimpleResourceInfo;
import org.jspecify.annotations.Nullable;

/** Admits a request that has the token, or that only reads and comes from this host. */
class Gate {
  private static final String BEARER = "Bearer ";

  private final Api api;

  Gate(Api api) {
    this.api = api;
  }

  @ServerRequestFilter
  void admit(ContainerRequestContext request, SimpleResourceInfo target) {
    if (target.getResourceClass() == PageResource.class) {
      return;
    }
    Api.Backend backend = api.backend();
    String authorization = request.getHeaderString(HttpHeaders.AUTHORIZATION);
    boolean admitted =
        authorization == null
            ? backend.openToLocalReads() && isLocalRead(request)
            : authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
                && allows(
                    backend.token(), authorization.substring(BEARER.length()).strip(), request);
    if (!admitted) {
      throw new Refusal(
          Status.UNAUTHORIZED,
          "This request needs the cluster's token. Send the header 'Authorization: Bearer TOKEN',"
              + " with what `ringcache token` prints.");
    }
  }

  /**
   * A browser lets no page read another site's replies, and none of ours says that it may. But a
   * page can point its own site's name at loopback, so the name that was called is checked.
   */
  private static boolean isLocalRead(ContainerRequestContext request) {
    return isRead(request)
        && request.getHeaderString("Origin") == null
        && isLoopback(request.getHeaderString(HttpHeaders.HOST));
  }

  private static boolean allows(ApiToken token, String shown, ContainerRequestContext request) {
    return token.accepts(shown) || (isRead(request) && token.forReading().accepts(shown));
  }

  private static boolean isRead(ContainerRequestContext request) {
    return request.getMethod().equals(HttpMethod.GET)
        || request.getMethod().equals(HttpMethod.HEAD);
  }

  private static boolean isLoopback(@Nullable String hostHeader) {
    return hostHeader != null && Hosts.isLoopback(hostHeader.replaceFirst(":\\d+$", ""));
  }
}
