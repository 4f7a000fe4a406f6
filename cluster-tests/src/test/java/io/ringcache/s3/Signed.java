package io.ringcache.s3;

import io.ringcache.harness.Http;
import io.ringcache.sigv4.AccessKey;
import io.ringcache.sigv4.Signer;
import java.net.URI;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Makes requests with one key pair. */
record Signed(String id, String secret) {
  /** As name, value, name, value. */
  String[] headers(String method, URI uri, Instant time) {
    String query = Objects.toString(uri.getRawQuery(), "");
    return new Signer(new AccessKey(id, secret))
        .sign(method, uri.getRawPath(), query, uri.getAuthority(), time).entrySet().stream()
            .flatMap(header -> Stream.of(header.getKey(), header.getValue()))
            .toArray(String[]::new);
  }

  Http.Reply get(URI uri, String... more) {
    return call("GET", uri, more);
  }

  Http.Reply call(String method, URI uri, String... more) {
    Stream<String> signature = Stream.of(headers(method, uri, Instant.now()));
    return Http.call(method, uri, Stream.concat(signature, Stream.of(more)).toArray(String[]::new));
  }

  /** The text of a request, for a test that chooses the socket itself. */
  String rawGet(URI uri) {
    String[] signature = headers("GET", uri, Instant.now());
    StringBuilder text = new StringBuilder("GET " + uri.getRawPath());
    text.append(uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery());
    text.append(" HTTP/1.1\r\nConnection: close\r\nHost: ").append(uri.getAuthority());
    for (int i = 0; i < signature.length; i += 2) {
      text.append("\r\n").append(signature[i]).append(": ").append(signature[i + 1]);
    }
    return text + "\r\n\r\n";
  }

  StaticCredentialsProvider credentials() {
    return StaticCredentialsProvider.create(AwsBasicCredentials.create(id, secret));
  }

  S3ClientBuilder sdk(URI endpoint) {
    return S3Client.builder()
        .endpointOverride(endpoint)
        .region(Region.US_EAST_1)
        .forcePathStyle(true)
        .credentialsProvider(credentials());
  }
}
