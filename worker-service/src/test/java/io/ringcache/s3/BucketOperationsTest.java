package io.ringcache.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.ringcache.mount.MountSpec;
import io.ringcache.mount.MountTable;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import io.ringcache.ufs.MemoryUfs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.Bucket;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.ListObjectsResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.S3Object;

/** The replies are read by the AWS SDK, over HTTP. */
class BucketOperationsTest {
  private static final List<String> KEYS =
      List.of("<&\"'>", "a b+c%20", "dir/1", "dir/2", "line\r\nend", "z/1", "日本語😀");

  private final MemoryUfs ufs = new MemoryUfs();
  private final MountTable mounts = new MountTable(spec -> ufs);
  private HttpServer server;
  private S3Client s3;

  @BeforeEach
  void start() throws IOException {
    KEYS.forEach(key -> ufs.put(key, new byte[3]));
    mounts.replace(
        Stream.of("data", "data2", "logs")
            .map(name -> new MountSpec(name, "/" + name, Map.of(), false))
            .toList());
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.start();
    s3 =
        S3Client.builder()
            .httpClientBuilder(ApacheHttpClient.builder())
            .endpointOverride(URI.create("http://127.0.0.1:" + server.getAddress().getPort()))
            .forcePathStyle(true)
            .region(Region.US_EAST_1)
            .credentialsProvider(AnonymousCredentialsProvider.create())
            .build();
  }

  @AfterEach
  void stop() {
    s3.close();
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    URI uri = exchange.getRequestURI();
    String method = exchange.getRequestMethod();
    Reply reply =
        handle(method, uri.getPath().substring(1), Objects.toString(uri.getRawQuery(), ""));
    try (exchange) {
      exchange.sendResponseHeaders(
          reply.status(), method.equals("HEAD") ? -1 : reply.body().length);
      if (!method.equals("HEAD")) {
        exchange.getResponseBody().write(reply.body());
      }
    }
  }

  private Reply handle(String method, String bucket, String query) {
    try {
      return BucketOperations.handle(method, bucket, Query.parse(query), mounts, name -> true);
    } catch (Refusal refusal) {
      return refusal.reply("/" + bucket);
    }
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = "url")
  void version2PagesThroughAnyKeys(String encoding) {
    assertThat(
            s3.listObjectsV2Paginator(list -> list.bucket("data").maxKeys(2).encodingType(encoding))
                .contents())
        .map(S3Object::key)
        .isEqualTo(KEYS);
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = "url")
  void version1PagesPastCommonPrefixes(String encoding) {
    List<String> items = new ArrayList<>();
    ListObjectsResponse page = null;
    do {
      String marker = page == null ? null : page.nextMarker();
      page =
          s3.listObjects(
              list ->
                  list.bucket("data")
                      .delimiter("/")
                      .maxKeys(1)
                      .marker(marker)
                      .encodingType(encoding));
      page.contents().forEach(object -> items.add(object.key()));
      page.commonPrefixes().forEach(common -> items.add(common.prefix()));
    } while (page.isTruncated());
    assertThat(items).containsExactly("<&\"'>", "a b+c%20", "dir/", "line\r\nend", "z/", "日本語😀");
  }

  @Test
  void aPageDescribesItselfAndItsObjects() throws ReadException {
    ListObjectsV2Response page =
        s3.listObjectsV2(
            list ->
                list.bucket("data")
                    .delimiter("/")
                    .startAfter("a b+c%20")
                    .maxKeys(2)
                    .fetchOwner(true)
                    .encodingType("url"));
    assertThat(page.name()).isEqualTo("data");
    assertThat(page.startAfter()).isEqualTo("a b+c%20");
    assertThat(page.delimiter()).isEqualTo("/");
    assertThat(page.keyCount()).isEqualTo(2);
    assertThat(page.commonPrefixes()).map(CommonPrefix::prefix).containsExactly("dir/");
    S3Object object = page.contents().getFirst();
    ObjectInfo info = ufs.stat(object.key());
    assertThat(object.eTag()).isEqualTo('"' + info.etag() + '"');
    assertThat(object.size()).isEqualTo(3);
    assertThat(object.lastModified()).isEqualTo(info.lastModified());
    assertThat(object.owner()).isNotNull();
  }

  @Test
  void aPageHoldsFromNoKeysToAThousand() {
    for (int i = 0; i < 1000; i++) {
      ufs.put("many/" + i, new byte[0]);
    }
    assertThat(s3.listObjectsV2(list -> list.bucket("data").maxKeys(5000)).contents())
        .hasSize(1000);
    ListObjectsV2Response none = s3.listObjectsV2(list -> list.bucket("data").maxKeys(0));
    assertThat(none.keyCount()).isZero();
    assertThat(none.isTruncated()).isFalse();
  }

  @Test
  void urlEncodingCarriesWhatXmlCannot() {
    ufs.put("ctl\1", new byte[0]);
    assertThat(s3.listObjectsV2(l -> l.bucket("data").prefix("ctl").encodingType("url")).contents())
        .map(S3Object::key)
        .containsExactly("ctl\1");
  }

  @Test
  void mountsAreBuckets() {
    assertThat(s3.listBuckets().buckets())
        .map(Bucket::name)
        .containsExactly("data", "data2", "logs");
    assertThat(s3.listBucketsPaginator(list -> list.maxBuckets(1).prefix("da")).buckets())
        .map(Bucket::name)
        .containsExactly("data", "data2");
    assertThat(s3.headBucket(head -> head.bucket("logs")).sdkHttpResponse().statusCode())
        .isEqualTo(200);
    assertThat(s3.getBucketLocation(get -> get.bucket("logs")).locationConstraintAsString())
        .isEmpty();
    assertThatExceptionOfType(NoSuchBucketException.class)
        .isThrownBy(() -> s3.listObjectsV2(list -> list.bucket("other")));
  }

  @ParameterizedTest
  @CsvSource({
    "HEAD, other, '', 404, NoSuchBucket",
    "PUT, data, '', 405, MethodNotAllowed",
    "POST, data, delete, 405, MethodNotAllowed",
    "GET, data, versions, 501, NotImplemented",
    "GET, data, uploads&prefix=a, 501, NotImplemented",
    "GET, data, max-keys=-1, 400, InvalidArgument",
    "GET, data, max-keys=99999999999, 400, InvalidArgument",
    "GET, data, list-type=3, 400, InvalidArgument",
    "GET, data, encoding-type=hex, 400, InvalidArgument",
    "GET, data, list-type=2&continuation-token=x, 400, InvalidArgument",
    "GET, data, prefix=%ff, 400, InvalidURI",
    "GET, '', max-buckets=0, 400, InvalidArgument"
  })
  void theRestGetsAnError(String method, String bucket, String query, int status, String code) {
    Reply reply = handle(method, bucket, query);
    assertThat(reply.status()).isEqualTo(status);
    assertThat(reply.body()).asString(UTF_8).contains("<Error><Code>" + code + "</Code>");
  }

  @Test
  void aFailedUfsIsNoEmptyListingAndItsWordsStayText() {
    ufs.setHook(
        (operation, key) -> {
          throw new ReadException(ReadException.Reason.UFS_FAILED, "<b>\0");
        });
    Reply reply = handle("GET", "data", "");
    assertThat(reply.status()).isEqualTo(500);
    assertThat(reply.body()).asString(UTF_8).contains("<Message>&lt;b&gt;?</Message>");
  }
}
