package io.ringcache.sigv4;

import static org.assertj.core.api.Assertions.assertThat;
import static software.amazon.awssdk.http.auth.aws.signer.AwsV4FamilyHttpSigner.AUTH_LOCATION;
import static software.amazon.awssdk.http.auth.aws.signer.AwsV4FamilyHttpSigner.DOUBLE_URL_ENCODE;
import static software.amazon.awssdk.http.auth.aws.signer.AwsV4FamilyHttpSigner.EXPIRATION_DURATION;
import static software.amazon.awssdk.http.auth.aws.signer.AwsV4FamilyHttpSigner.NORMALIZE_PATH;
import static software.amazon.awssdk.http.auth.aws.signer.AwsV4FamilyHttpSigner.PAYLOAD_SIGNING_ENABLED;
import static software.amazon.awssdk.http.auth.aws.signer.AwsV4FamilyHttpSigner.SERVICE_SIGNING_NAME;

import io.ringcache.http.UriPaths;
import io.ringcache.sigv4.Verdict.Code;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4FamilyHttpSigner.AuthLocation;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.HttpSigner;

/** The AWS SDK's signer is the reference for both of our sides. */
class SignatureTest {
  private static final AccessKey KEY = new AccessKey("team/reader", "sécret+/=");
  private static final Instant NOW = Instant.parse("2030-01-31T23:59:58Z");
  private static final Verdict ACCEPTED = new Verdict.Accepted(KEY.id());

  private final Verifier verifier = new Verifier(List.of(KEY, new AccessKey("other", "other")));

  /** A request as a server sees it. */
  private record Wire(String method, String path, String query, Map<String, String> headers) {
    static Wire of(SdkHttpRequest request) {
      Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      request.forEachHeader((name, values) -> headers.put(name, String.join(",", values)));
      String query = request.encodedQueryParameters().orElse("");
      return new Wire("GET", request.encodedPath(), query, headers);
    }

    Wire withPath(String other) {
      return new Wire(method, other, query, headers);
    }

    Wire withQuery(UnaryOperator<String> edit) {
      return new Wire(method, path, edit.apply(query), headers);
    }

    Wire withHeader(String name, UnaryOperator<String> edit) {
      Map<String, String> edited = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      edited.putAll(headers);
      edited.put(name, edit.apply(headers.get(name)));
      return new Wire(method, path, query, edited);
    }
  }

  private static SdkHttpRequest.Builder request(String key) {
    return SdkHttpRequest.builder()
        .method(SdkHttpMethod.GET)
        .protocol("https")
        .host("worker.test")
        .port(29998)
        .encodedPath("/bucket/" + UriPaths.encode(key));
  }

  private static Wire signed(SdkHttpRequest.Builder request, AccessKey key, AuthLocation location) {
    return Wire.of(
        AwsV4HttpSigner.create()
            .sign(
                signing -> {
                  signing
                      .identity(AwsBasicCredentials.create(key.id(), key.secret()))
                      .request(request.build())
                      .putProperty(SERVICE_SIGNING_NAME, "s3")
                      .putProperty(AwsV4HttpSigner.REGION_NAME, "us-east-1")
                      .putProperty(DOUBLE_URL_ENCODE, false)
                      .putProperty(NORMALIZE_PATH, false)
                      .putProperty(PAYLOAD_SIGNING_ENABLED, false)
                      .putProperty(AUTH_LOCATION, location)
                      .putProperty(HttpSigner.SIGNING_CLOCK, Clock.fixed(NOW, ZoneOffset.UTC));
                  if (location == AuthLocation.QUERY_STRING) {
                    signing.putProperty(EXPIRATION_DURATION, Duration.ofHours(1));
                  }
                })
            .request());
  }

  private Verdict verify(Wire wire, Instant now) {
    return verifier.verify(wire.method(), wire.path(), wire.query(), wire.headers()::get, now);
  }

  private void assertRefused(Code code, Wire wire, Instant now) {
    assertThat(verify(wire, now))
        .isInstanceOfSatisfying(
            Verdict.Refused.class, refused -> assertThat(refused.code()).isEqualTo(code));
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "a b+c", "100%/%41", "a//b/../c", "日本語😀", "*~!'()=&;?#"})
  void acceptsWhatTheSdkSigns(String text) {
    for (AuthLocation location : AuthLocation.values()) {
      var request =
          request(text)
              .putRawQueryParameter("prefix", text)
              .putRawQueryParameter("prefix-2", List.of("b", "a"))
              .putRawQueryParameter("location", (String) null)
              .putHeader("X-Amz-Meta-Spaced", "a   b")
              .putHeader("X-Amz-Meta-Twice", List.of("1", "2"));
      assertThat(verify(signed(request, KEY, location), NOW)).isEqualTo(ACCEPTED);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "a b+c", "a//b/../c", "日本語😀"})
  void signsAsTheSdkDoes(String text) {
    Wire theirs = signed(request(text).putRawQueryParameter("p", text), KEY, AuthLocation.HEADER);
    assertThat(new Signer(KEY).sign("GET", theirs.path(), theirs.query(), "worker.test:29998", NOW))
        .hasSize(3)
        .allSatisfy((name, value) -> assertThat(value).isEqualTo(theirs.headers().get(name)));
  }

  @Test
  void aSignerGoesOnPastMidnight() {
    Signer signer = new Signer(KEY);
    for (Instant now : List.of(NOW, NOW.plusSeconds(5), NOW)) {
      Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      headers.putAll(signer.sign("HEAD", "/b/k", "", "[::1]:1", now));
      headers.put("host", "[::1]:1");
      assertThat(verify(new Wire("HEAD", "/b/k", "", headers), now)).isEqualTo(ACCEPTED);
    }
  }

  @Test
  void otherSpellingsOfTheSameRequestAreAccepted() {
    Wire wire = signed(request("a//b").putRawQueryParameter("p", "x y"), KEY, AuthLocation.HEADER);
    assertThat(verify(wire.withPath("/bucket/a/%2fb"), NOW)).isEqualTo(ACCEPTED);
    assertThat(verify(wire.withQuery(query -> "p=x+y"), NOW)).isEqualTo(ACCEPTED);
    assertThat(verify(wire.withHeader("authorization", text -> text.replace(", ", ",")), NOW))
        .isEqualTo(ACCEPTED);
  }

  @Test
  void anyChangeToASignedPartIsRefused() {
    for (AuthLocation location : AuthLocation.values()) {
      Wire wire = signed(request("k").putHeader("Range", "bytes=0-1"), KEY, location);
      assertThat(verify(wire, NOW)).isEqualTo(ACCEPTED);
      for (Wire changed :
          List.of(
              new Wire("HEAD", wire.path(), wire.query(), wire.headers()),
              wire.withPath("/bucket/other"),
              wire.withQuery(query -> query + "&response-content-type=x"),
              wire.withHeader("host", host -> "elsewhere"),
              wire.withHeader("range", range -> "bytes=0-2"),
              signed(request("k"), new AccessKey(KEY.id(), "wrong"), location),
              signed(request("k"), new AccessKey("other", KEY.secret()), location))) {
        assertRefused(Code.SIGNATURE_DOES_NOT_MATCH, changed, NOW);
      }
      Wire stranger = signed(request("k"), new AccessKey("stranger", KEY.secret()), location);
      assertRefused(Code.INVALID_ACCESS_KEY_ID, stranger, NOW);
    }
  }

  @Test
  void clocksMayDifferByFifteenMinutes() {
    Wire wire = signed(request("k"), KEY, AuthLocation.HEADER);
    for (int sign : List.of(-1, 1)) {
      assertThat(verify(wire, NOW.plusSeconds(sign * 900L))).isEqualTo(ACCEPTED);
      assertRefused(Code.REQUEST_TIME_TOO_SKEWED, wire, NOW.plusSeconds(sign * 901L));
    }
  }

  @Test
  void aUrlIsGoodForItsLifetimeOnly() {
    Wire wire = signed(request("k"), KEY, AuthLocation.QUERY_STRING);
    assertThat(verify(wire, NOW.plusSeconds(3600))).isEqualTo(ACCEPTED);
    assertRefused(Code.ACCESS_DENIED, wire, NOW.plusSeconds(3601));
    assertRefused(Code.ACCESS_DENIED, wire, NOW.minusSeconds(901));
    assertRefused(
        Code.SIGNATURE_DOES_NOT_MATCH, wire.withQuery(q -> q.replace("=3600", "=7200")), NOW);
    assertRefused(
        Code.AUTHORIZATION_QUERY_PARAMETERS_ERROR,
        wire.withQuery(query -> query.replace("=3600", "=604801")),
        NOW);
  }

  @Test
  void malformedClaimsGetS3sCodes() {
    Wire wire = signed(request("k"), KEY, AuthLocation.HEADER);
    for (String part : List.of("host;", "/s3", "20300131/", "Signature=", "team/reader/")) {
      assertRefused(
          Code.AUTHORIZATION_HEADER_MALFORMED,
          wire.withHeader("authorization", text -> text.replace(part, "")),
          NOW);
    }
    assertRefused(Code.ACCESS_DENIED, wire.withHeader("x-amz-date", date -> "soon"), NOW);
    assertRefused(Code.INVALID_REQUEST, wire.withHeader("authorization", text -> "AWS a:b"), NOW);
    assertRefused(Code.INVALID_ARGUMENT, wire.withQuery(query -> "X-Amz-Signature=0"), NOW);
    assertRefused(Code.INVALID_ARGUMENT, wire.withPath("/%zz"), NOW);
    assertThat(verify(new Wire("GET", "/b/k", "x=1", Map.of()), NOW))
        .isEqualTo(new Verdict.Unsigned());
  }

  @Property(seed = "1", tries = 500)
  void aDamagedHeaderNeverThrows(@ForAll int position, @ForAll byte length, @ForAll char filler) {
    Wire wire =
        signed(request("k"), KEY, AuthLocation.HEADER)
            .withHeader(
                "authorization",
                text -> {
                  int from = Math.floorMod(position, text.length());
                  int to = Math.min(text.length(), from + (length & 0x3f));
                  return text.substring(0, from) + filler + text.substring(to);
                });
    assertThat(verify(wire.withPath("/other"), NOW)).isInstanceOf(Verdict.Refused.class);
  }
}
