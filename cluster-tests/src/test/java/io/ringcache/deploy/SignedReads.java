package io.ringcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.harness.Waiting;
import io.ringcache.sigv4.AccessKey;
import io.ringcache.sigv4.Signer;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;

/** Reads objects with a pair of S3 keys. */
record SignedReads(String accessKey, String secretKey) {
  byte[] get(String endpoint, String path) {
    URI uri = URI.create(endpoint + path);
    HttpRequest.Builder request = HttpRequest.newBuilder(uri).timeout(Waiting.USUAL_LIMIT);
    new Signer(new AccessKey(accessKey, secretKey))
        .sign("GET", path, "", uri.getAuthority(), Instant.now())
        .forEach(request::header);
    HttpResponse<byte[]> response =
        RunningPod.PROBES
            .sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
            .join();
    assertThat(response.statusCode()).as("%s", response).isEqualTo(200);
    return response.body();
  }
}
