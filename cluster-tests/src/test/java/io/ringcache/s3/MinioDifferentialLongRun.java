package io.ringcache.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.harness.Http;
import io.ringcache.harness.Sandbox;
import io.ringcache.ufs.Utf8Order;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.protocols.query.unmarshall.XmlDomParser;
import software.amazon.awssdk.protocols.query.unmarshall.XmlElement;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** Sends the same generated requests to MinIO, to a mount of it, and to a mount of a folder. */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class MinioDifferentialLongRun {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int LISTINGS = 1000;
  private static final int READS = 2000;
  private static final DateTimeFormatter HTTP_DATE =
      DateTimeFormatter.ofPattern("EEE, dd MMM uuuu HH:mm:ss 'GMT'", Locale.US).withZone(UTC);

  @RegisterExtension static final Sandbox sandbox = new Sandbox();
  private static AwkwardTree tree;
  private static Server minio;
  private static List<Server> mounts;

  private final Random random = new Random(SEED);
  private final List<String> differences = new ArrayList<>();
  private final Map<String, Integer> tally = new TreeMap<>();

  private record Server(Signed keys, URI endpoint, String bucket, Map<String, Http.Reply> heads) {
    Server(Signed keys, URI endpoint, String bucket) {
      this(keys, endpoint, bucket, new HashMap<>());
    }

    URI object(String key) {
      return Http.object(endpoint, "/" + bucket + "/" + key);
    }

    Http.Reply head(String key) {
      return heads.computeIfAbsent(key, unused -> keys.call("HEAD", object(key)));
    }
  }

  @BeforeAll
  static void startServers() throws IOException {
    tree = new AwkwardTree(sandbox, 1_200_000);
    minio = new Server(Minio.ROOT, tree.minio.endpoint(), "lake");
    mounts =
        Stream.of("lake", "files")
            .map(bucket -> new Server(AwkwardTree.READER, tree.endpoint(), bucket))
            .toList();
  }

  @AfterEach
  void thereIsNoOtherDifference() {
    System.out.println("Comparisons: " + tally);
    differences.forEach(System.out::print);
    assertThat(differences).as("with the seed %d", SEED).isEmpty();
  }

  @Test
  void objectsHaveTheSameHeaders() {
    for (String key : AwkwardTree.NAMES) {
      for (String name :
          List.of(
              "ETag",
              "Last-Modified",
              "Content-Length",
              "Content-Type",
              "Content-Language",
              "Cache-Control",
              "Accept-Ranges",
              "x-amz-meta-origin")) {
        assertThat(mounts.getFirst().head(key).header(name))
            .as("%s of %s", name, key)
            .isNotNull()
            .isEqualTo(minio.head(key).header(name));
      }
    }
  }

  @Test
  void listings() {
    for (int i = 0; i < LISTINGS; i++) {
      boolean version2 = random.nextBoolean();
      Map<String, String> query = new TreeMap<>();
      query.put("prefix", random.nextInt(3) == 0 ? "" : startOfAName());
      query.put("delimiter", pick("", "/", "/", "/", "a", "%", "/c"));
      query.put(version2 ? "start-after" : "marker", random.nextInt(3) == 0 ? startOfAName() : "");
      query.put("max-keys", pick("", "", "0", "3", "7", "1000", "5000", "-1", "x"));
      query.put("encoding-type", pick("", "url", "url"));
      query.put("list-type", version2 ? "2" : "");
      query.values().removeIf(String::isEmpty);
      compare(query, server -> listAll(server, query).toString(), () -> listByTheReference(query));
    }
  }

  @Test
  void rangesAndConditions() {
    for (int i = 0; i < READS; i++) {
      String key = random.nextInt(12) == 0 ? pick("a", "a/", "odd/none") : name();
      Map<String, String> headers = new TreeMap<>();
      long size = Long.parseLong(minio.head(key).header("Content-Length"));
      headers.put("Range", random.nextBoolean() ? range(size) : "");
      for (String tag : List.of("If-Match", "If-None-Match")) {
        headers.put(
            tag,
            random.nextInt(4) > 0 ? "" : pick("\"TAG\"", "TAG", "\"x\"", "*", "\"x\", \"TAG\""));
      }
      for (String date : List.of("If-Modified-Since", "If-Unmodified-Since")) {
        headers.put(date, random.nextInt(4) > 0 ? "" : pick("-3600", "-1", "0", "1", "never"));
      }
      headers.values().removeIf(String::isEmpty);
      String method = pick("GET", "GET", "HEAD");
      compare(
          method + " " + key + " of " + size + " " + headers,
          server -> read(server, method, key, headers),
          () -> readByTheReference(method, key, size, headers));
    }
  }

  /**
   * Amazon lists a common prefix only if it sorts after the starting point. MinIO lists one that
   * holds the starting point too.
   */
  private static String listByTheReference(Map<String, String> asked) {
    if ("0".equals(asked.get("max-keys"))) {
      return Map.of().toString(); // MinIO gives one item if the prefix is a key.
    }
    Map<String, String> query = new TreeMap<>(asked);
    String start = query.remove(query.containsKey("list-type") ? "start-after" : "marker");
    // MinIO's tokens can lead in a circle, so it is asked for large pages.
    query.computeIfPresent("max-keys", (name, most) -> most.matches("\\d+") ? "1000" : most);
    Map<String, String> items = listAll(minio, query);
    items
        .keySet()
        .removeIf(name -> start != null && !name.isEmpty() && Utf8Order.compare(name, start) <= 0);
    return items.toString();
  }

  /**
   * Amazon's reference leaves conditions and ranges to HTTP's RFCs, from which MinIO departs. So it
   * is asked one simple question at a time, in the order that they lay down.
   */
  private static String readByTheReference(
      String method, String key, long size, Map<String, String> asked) {
    // A tag overrules the date beside it.
    String failing = asked.containsKey("If-Match") ? "If-Match" : "If-Unmodified-Since";
    String sparing = asked.containsKey("If-None-Match") ? "If-None-Match" : "If-Modified-Since";
    for (String name : List.of(failing, sparing)) {
      if (asked.containsKey(name)) {
        // Any tag of a list may match.
        String answer =
            read(minio, method, key, Map.of(name, asked.get(name).replace("\"x\", ", "")));
        if (!answer.startsWith("200")) {
          return answer;
        }
      }
    }
    String range = asked.getOrDefault("Range", "");
    String[] ends = range.matches("bytes=\\d+-\\d+") ? range.substring(6).split("-", 2) : null;
    boolean ignored =
        range.isEmpty()
            || minio.head(key).status() == 404
            || (ends != null && Long.parseLong(ends[0]) > Long.parseLong(ends[1]))
            || (size == 0 && range.matches("bytes=-[1-9]\\d*"));
    return read(minio, method, key, ignored ? Map.of() : Map.of("Range", range));
  }

  private void compare(Object request, Function<Server, String> ask, Supplier<String> reference) {
    String expected = ask.apply(minio);
    for (Server mount : mounts) {
      String actual = ask.apply(mount);
      String verdict =
          actual.equals(expected)
              ? "same"
              : actual.equals(reference.get()) ? "as the reference has it" : "different";
      tally.merge(verdict, 1, Integer::sum);
      if (verdict.equals("different")) {
        differences.add(
            "%n%s%n  MinIO: %s%n  %s: %s".formatted(request, expected, mount.bucket(), actual));
      }
    }
  }

  /** Follows the server's own tokens. Gives each name its size, or the empty name an error. */
  private static Map<String, String> listAll(Server server, Map<String, String> first) {
    Map<String, String> query = new TreeMap<>(first);
    boolean encoded = query.containsKey("encoding-type");
    Map<String, String> items = new LinkedHashMap<>();
    Set<String> asked = new HashSet<>();
    while (true) {
      String parameters =
          query.entrySet().stream()
              .map(each -> each.getKey() + "=" + SdkHttpUtils.urlEncode(each.getValue()))
              .collect(Collectors.joining("&"));
      if (!asked.add(parameters)) {
        return Map.of("", server.endpoint() + " pages in a circle");
      }
      Http.Reply reply =
          server
              .keys()
              .get(URI.create(server.endpoint() + "/" + server.bucket() + "?" + parameters));
      if (reply.status() != 200) {
        items.put("", reply.status() + " " + text(xml(reply), "Code", false));
        return items;
      }
      XmlElement page = xml(reply);
      List<String> names = new ArrayList<>();
      Map<String, String> sizes = new HashMap<>();
      for (XmlElement object : page.getElementsByName("Contents")) {
        names.add(text(object, "Key", encoded));
        sizes.put(names.getLast(), text(object, "Size", false));
      }
      page.getElementsByName("CommonPrefixes").forEach(p -> names.add(text(p, "Prefix", encoded)));
      if (!server.equals(minio)) {
        int most = Integer.parseInt(first.getOrDefault("max-keys", "1000"));
        assertThat(names)
            .as("%s", query)
            .hasSizeLessThanOrEqualTo(most)
            .doesNotHaveDuplicates()
            .noneMatch(items::containsKey);
      }
      names.sort(Utf8Order::compare);
      names.forEach(name -> items.put(name, sizes.getOrDefault(name, "prefix")));
      if (!text(page, "IsTruncated", false).equals("true")) {
        return items;
      }
      if (query.containsKey("list-type")) {
        query.put("continuation-token", text(page, "NextContinuationToken", false));
      } else {
        String next = text(page, "NextMarker", encoded);
        query.put("marker", next.isEmpty() ? names.getLast() : next);
      }
    }
  }

  /** Tags and dates are relative to the server's own version of the object. */
  private static String read(Server server, String method, String key, Map<String, String> asked) {
    Http.Reply head = server.head(key);
    boolean exists = head.status() == 200;
    String tag = exists ? head.header("ETag").replace("\"", "") : "none";
    Instant modified =
        exists ? HTTP_DATE.parse(head.header("Last-Modified"), Instant::from) : Instant.EPOCH;
    List<String> headers = new ArrayList<>();
    asked.forEach(
        (name, value) -> {
          headers.add(name);
          headers.add(
              value.matches("-?\\d+")
                  ? HTTP_DATE.format(modified.plusSeconds(Long.parseLong(value)))
                  : value.replace("TAG", tag));
        });
    Http.Reply reply =
        server.keys().call(method, server.object(key), headers.toArray(String[]::new));
    if (reply.status() >= 300) {
      return reply.status()
          + (reply.body().length == 0 ? "" : " " + text(xml(reply), "Code", false));
    }
    return "%d %s, %s bytes, hash %d"
        .formatted(
            reply.status(),
            reply.header("Content-Range"),
            reply.header("Content-Length"),
            Arrays.hashCode(reply.body()));
  }

  private String range(long size) {
    return "bytes="
        + switch (random.nextInt(8)) {
          case 0, 1 -> offset(size) + "-";
          case 2, 3 -> "-" + offset(size);
          case 4 -> pick("", "-", "a-b", "0-0,2-3", "1");
          default -> offset(size) + "-" + offset(size);
        };
  }

  private long offset(long size) {
    return random.nextBoolean()
        ? random.nextLong(size + 1)
        : pick(0L, 1L, Math.max(0, size - 1), size, size + 1, 1L << 20, 1L << 40);
  }

  private String name() {
    return AwkwardTree.NAMES.get(random.nextInt(AwkwardTree.NAMES.size()));
  }

  private String startOfAName() {
    int[] letters = name().codePoints().toArray();
    return new String(letters, 0, 1 + random.nextInt(letters.length));
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static XmlElement xml(Http.Reply reply) {
    return XmlDomParser.parse(new ByteArrayInputStream(reply.body()));
  }

  private static String text(XmlElement parent, String name, boolean encoded) {
    String text = parent.getOptionalElementByName(name).map(XmlElement::textContent).orElse("");
    return encoded ? URLDecoder.decode(text, UTF_8) : text;
  }
}
