package io.ringcache.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringcache.ring.Provider;
import io.ringcache.ring.RingSettings;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  @TempDir Path conf;

  @Test
  void defaultsNeedNoFile() {
    Settings settings = load(Map.of("XDG_STATE_HOME", "/state"), Map.of());
    assertThat(settings.ringSettings()).isEqualTo(RingSettings.DEFAULTS);
    assertThat(settings.get(Keys.IDENTITY_FILE)).isEqualTo(conf.resolve("worker_identity"));
    assertThat(settings.cacheFolders())
        .containsExactly(new Settings.CacheFolder(Path.of("/state/ringcache/cache"), 10L << 30));
    assertThat(settings.isSingleHost()).isTrue();
    assertThat(settings.warnings()).isEmpty();
  }

  @Test
  void aFileIsReadAsPeopleSaveIt() throws IOException {
    Settings settings =
        loadFile(
            """
            \uFEFFalluxio.user.dynamic.consistent.hash.ring.enabled = FALSE \s
            # a comment

              alluxio.user.worker.selection.policy.consistent.hash.provider.impl=capacity\t
            ringcache.worker.page.store.dirs=/données/缓存, \\
              /b\s
            ringcache.etcd.endpoints: etcd-1, [::1]:12379/,\
            """
                .replace("\n", "\r\n"));
    assertThat(settings.get(Keys.RING_DYNAMIC)).isFalse();
    assertThat(settings.get(Keys.RING_PROVIDER)).isEqualTo(Provider.CAPACITY);
    assertThat(settings.get(Keys.PAGE_STORE_DIRS))
        .containsExactly(Path.of("/données/缓存"), Path.of("/b"));
    assertThat(settings.get(Keys.ETCD_ENDPOINTS))
        .containsExactly(URI.create("http://etcd-1:2379"), URI.create("http://[::1]:12379"));
    assertThat(settings.describe(Keys.RING_PROVIDER).origin()).endsWith("site.properties:4");
    assertThat(settings.isSingleHost()).isFalse();
  }

  @Test
  void aLoneCarriageReturnEndsAComment() throws IOException {
    assertThat(loadFile("# short\rringcache.metadata.ttl=5s\r").get(Keys.METADATA_TTL))
        .hasSeconds(5);
  }

  @Test
  void theLaterSourceWinsAndIsNamed() throws IOException {
    Files.writeString(conf.resolve("alluxio-site.properties"), "alluxio.metadata.ttl=1s");
    assertThat(load(Map.of(), Map.of()).get(Keys.METADATA_TTL)).hasSeconds(1);
    assertThat(
            loadFile("ringcache.metadata.ttl=9s\nalluxio.metadata.ttl=2s").get(Keys.METADATA_TTL))
        .hasSeconds(2);
    Map<String, String> environment = Map.of("RINGCACHE_METADATA_TTL", "3s");
    assertThat(load(environment, Map.of()).describe(Keys.METADATA_TTL))
        .isEqualTo(
            new Settings.Entry(
                "ringcache.metadata.ttl", "3s", "environment variable RINGCACHE_METADATA_TTL"));
    assertThat(load(environment, Map.of("alluxio.metadata.ttl", "4s")).describe(Keys.METADATA_TTL))
        .isEqualTo(new Settings.Entry("ringcache.metadata.ttl", "4s", "-Dalluxio.metadata.ttl"));
    assertThat(load(environment, Map.of("ringcache.metadata.ttl", "")).get(Keys.METADATA_TTL))
        .hasSeconds(60);
  }

  @ParameterizedTest
  @CsvSource({
    "500ms,500",
    "15s,15000",
    "15sec,15000",
    "2m,120000",
    "2 MIN,120000",
    "1hr,3600000",
    "1day,86400000",
    "250,250",
    "1.5s,1500"
  })
  void durations(String text, long millis) {
    assertThat(Values.duration(text)).isEqualTo(Duration.ofMillis(millis));
  }

  @ParameterizedTest
  @CsvSource({"512MB,512MB", "10g,10GB", "1TiB,1TB", "100Gi,100GB", "1.5 kb,1536B", "4096,4KB"})
  void sizes(String text, String formatted) {
    assertThat(Values.formatSize(Values.size(text))).isEqualTo(formatted);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ringcache.etcd.endpoint=x | Did you mean ringcache.etcd.endpoints?
          ringcache.virtual.node.count=5 | consistent.hash.virtual.node.count.per.worker?
          etcd.endpoints=x | Did you mean ringcache.etcd.endpoints?
          ringcach.metadata.ttl=5s | Did you mean ringcache.metadata.ttl?
          ringcache.metadata.ttl=soon | site.properties:1): expected a duration
          ringcache.metadata.ttl=-1s | expected a duration
          ringcache.worker.failure.detection.timeout=30 | from 2s to 1day (a bare number is milli
          ringcache.worker.page.store.sizes=9999999999999PB | too large
          ringcache.worker.page.store.sizes=1GB,2GB | 2 sizes for the 1 folders
          ringcache.worker.page.store.dirs=${alluxio.home}/cache | not expanded
          ringcache.worker.page.store.dirs=/cache # fast disk | no comment after it
          ringcache.worker.page.store.dirs=C:\\users | malformed \\u escape
          ringcache.worker.page.store.page.size=3MB | must be a multiple of
          ringcache.s3.anonymous=yes | expected one of [true, false]
          ringcache.s3.anonymous="true" | with no quotes
          ringcache.metadata.ttl=5s # short | no comment after it
          ringcache.worker.rest.port=70000 | from 1 to 65535
          ringcache.worker.hostname=host:29998 | with no port
          ringcache.cluster.name=a/b | letters, digits
          ringcache.etcd.endpoints=http://a,https://b | all http or all https
          ringcache.etcd.endpoints=http://me:hunter2@a | 'http://******@a'
          ringcache.etcd.endpoints=?http://a | expected URLs
          ringcache.etcd.username=me | or neither
          """)
  void aMistakeIsNamed(String line, String message) {
    assertThatThrownBy(() -> loadFile(line))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(message);
  }

  @Test
  void anotherEncodingIsNamed() throws IOException {
    for (Charset charset : List.of(UTF_16, UTF_16LE, ISO_8859_1)) {
      Files.writeString(
          conf.resolve("ringcache-site.properties"),
          "ringcache.worker.page.store.dirs=/é",
          charset);
      assertThatThrownBy(() -> load(Map.of(), Map.of())).hasMessageContaining("not UTF-8");
    }
  }

  @Test
  void alluxiosOtherKeysAreNamedOnce() throws IOException {
    Files.writeString(conf.resolve("alluxio-site.properties"), "alluxio.master.hostname=a");
    assertThat(loadFile("alluxio.master.hostname=b\nalluxio.etcd.endpoint=c").warnings())
        .containsExactly(
            "Ignoring Alluxio properties that ringcache does not have: 'alluxio.etcd.endpoint' (did"
                + " you mean alluxio.etcd.endpoints?), 'alluxio.master.hostname'");
  }

  @Test
  void onlyAMisspeltVariableIsMentioned() {
    Map<String, String> environment =
        Map.of("RINGCACHE_ETCD_ENDPOINT", "x", "RINGCACHE_RUNTIME", "jvm");
    assertThat(load(environment, Map.of()).warnings())
        .singleElement()
        .asString()
        .endsWith("Did you mean RINGCACHE_ETCD_ENDPOINTS?");
  }

  @Test
  void secretsAreTakenLiterallyAndNeverShown() throws IOException {
    Settings settings = loadFile("ringcache.cluster.secret=a$b${c},d #hunter2\nhunter2");
    assertThat(settings.get(Keys.CLUSTER_SECRET)).contains("a$b${c},d #hunter2");
    assertThat(settings.describeAll() + "" + settings.warnings()).doesNotContain("hunter2");
  }

  @Test
  void theManualListsEveryKeyWithItsDefault() throws IOException {
    List<String> rows =
        Pattern.compile("(?m)^\\| `([a-z0-9.]+)` \\| `?(.*?)`? \\|")
            .matcher(Files.readString(Path.of("../docs/configuration.md")))
            .results()
            .map(row -> row.group(1) + "=" + row.group(2))
            .toList();
    assertThat(rows)
        .containsExactlyInAnyOrderElementsOf(
            Keys.all().stream()
                .map(k -> k.name() + "=" + (k.defaultText().isEmpty() ? "none" : k.defaultText()))
                .toList());
  }

  private Settings loadFile(String text) throws IOException {
    Files.writeString(conf.resolve("ringcache-site.properties"), text);
    return load(Map.of(), Map.of());
  }

  private Settings load(Map<String, String> environment, Map<String, String> definitions) {
    Map<String, String> withConf = new HashMap<>(environment);
    withConf.put("RINGCACHE_CONF_DIR", conf.toString());
    return Settings.load(withConf, definitions);
  }
}
