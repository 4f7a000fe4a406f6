package io.ringcache.mount;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.ringcache.trust.ClusterSecret;
import io.ringcache.ufs.MemoryUfs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MountSpecTest {
  private static final ClusterSecret SECRET = ClusterSecret.of("a secret for these tests");
  private static final Map<String, String> OPTIONS =
      Map.of(
          "s3a.accessKeyId", "hidden-access",
          "s3a.secretKey", "hidden-secret",
          "ringcache.underfs.s3.endpoint", "https://store.test");

  @ParameterizedTest
  @CsvSource({
    "s3://b, s3://b",
    "s3a://b/, s3://b",
    "S3://b/a b/c%20/, s3://b/a b/c%20",
    "/data/, file:///data",
    "/data/x/../100%20, file:///data/100%2520",
    "file:/data, file:///data",
    "file://localhost/a+b%20c/5%, file:///a+b c/5%25",
    "file:///, file:///"
  })
  void aUriHasOneSpelling(String typed, String canonical) {
    assertThat(new MountSpec("m", typed, Map.of(), false).ufsUri()).isEqualTo(canonical);
    assertThat(new MountSpec("m", canonical, Map.of(), false).ufsUri()).isEqualTo(canonical);
  }

  @Test
  void alluxiosSpellingsMakeTheSameMount() {
    Map<String, String> typed =
        Map.of(
            "aws.accessKeyId", "hidden-access",
            "aws.secretKey", "hidden-secret ",
            "alluxio.underfs.s3.endpoint", "Store.test:443/");
    assertThat(new MountSpec("/s3/", "s3a://b/p/", typed, false))
        .isEqualTo(new MountSpec("s3", "s3://b/p", OPTIONS, false));
  }

  @ParameterizedTest
  @CsvSource({
    "/a/b, s3://b, , , do not nest",
    "/, s3://b, , , cannot name a mount",
    "/Data, s3://b, , , lower-case",
    "/_ringcache, s3://b, , , cannot name a mount",
    "/10.0.0.1, s3://b, , , cannot name a mount",
    "m, hdfs://host/x, , , hdfs",
    "m, file://data/x, , , three slashes",
    "m, s3://key:hidden@b, , , go in options",
    "m, '', , , empty",
    "m, s3://b, s3a.secretKye, hidden, did you mean s3a.secretKey?",
    "m, s3://b, endpoint, hidden, did you mean ringcache.underfs.s3.endpoint?",
    "m, s3://b, s3a.secretKey, hidden, need both",
    "m, s3://b, fs.s3a.endpoint, http://user:hidden@host, without a user",
    "m, /data, fs.s3a.endpoint, host, takes no options"
  })
  void whatIsWrongIsNamed(String name, String uri, String option, String value, String message) {
    Map<String, String> options = option == null ? Map.of() : Map.of(option, value);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new MountSpec(name, uri, options, false))
        .withMessageContaining(message)
        .withMessageNotContaining("hidden");
  }

  @Test
  void credentialsShowNowhereAndNeedTheSecret() {
    MountSpec spec = new MountSpec("m", "s3://b", OPTIONS, true);
    byte[] record = spec.encode(SECRET);
    assertThat(new String(record, UTF_8) + spec + spec.publicOptions())
        .contains("store.test")
        .doesNotContain("hidden");
    assertThat(MountSpec.decode(record, SECRET)).isEqualTo(spec);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> MountSpec.decode(record, ClusterSecret.of("some other cluster's")));
  }

  @Test
  void readsTodaysFormatAndRefusesALaterOne() {
    String record =
        """
        {"version":1,"name":"m","uri":"file:///data","immutable":true,"options":{}}""";
    assertThat(MountSpec.decode(record.getBytes(UTF_8), SECRET))
        .isEqualTo(new MountSpec("m", "/data", Map.of(), true));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> MountSpec.decode(record.replace(":1", ":2").getBytes(UTF_8), SECRET))
        .withMessageContaining("version 2");
  }

  @Test
  void storedCredentialsAreStillUnsealed() throws IOException {
    byte[] record = Files.readAllBytes(Path.of("src/test/resources/formats/1/sealed-mount"));
    assertThat(MountSpec.decode(record, SECRET))
        .isEqualTo(new MountSpec("m", "s3://b", OPTIONS, true));
  }

  /** A change to these moves every cached page. */
  @Test
  void locationsDependOnTheUfsAlone() {
    assertThat(location("a", "s3://b/p", OPTIONS, "k")).isEqualTo("https://store.test s3://b/p/k");
    assertThat(location("z", "s3://b", OPTIONS, "p/k")).isEqualTo("https://store.test s3://b/p/k");
    assertThat(location("a", "s3://b", Map.of(), "k")).isEqualTo("s3://b/k");
    assertThat(location("a", "/data", Map.of(), "k")).isEqualTo("/data/k");
    assertThat(location("a", "/", Map.of(), "data/k")).isEqualTo("/data/k");
  }

  private static String location(String name, String uri, Map<String, String> options, String key) {
    return new Mount(new MountSpec(name, uri, options, false), new MemoryUfs()).location(key);
  }
}
