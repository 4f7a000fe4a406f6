package io.ringcache.ufs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.ringcache.object.ByteRange;
import io.ringcache.object.ListQuery;
import io.ringcache.object.Listing;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What every UFS promises. Each test starts with an empty one. */
abstract class UfsContract {
  static final ByteRange ALL = new ByteRange(0, Long.MAX_VALUE);

  abstract Ufs ufs();

  abstract void put(String key, byte[] content) throws IOException;

  abstract void delete(String key) throws IOException;

  @AfterEach
  void closeUfs() {
    ufs().close();
  }

  @Test
  void statOpenAndListAgreeOnTheVersion() throws IOException {
    put("a/b", bytes(1000));
    ObjectInfo info = ufs().stat("a/b");
    assertThat(info.size()).isEqualTo(1000);
    assertThat(info.etag()).matches("[!#-~]+");
    try (UfsStream stream = ufs().open("a/b", new ByteRange(10, 20), null)) {
      assertThat(stream.info().isSameVersion(info)).isTrue();
      assertThat(stream.info().lastModified()).isEqualTo(info.lastModified());
    }
    Listing.Entry listed = ufs().list(new ListQuery("", "", "", "", 10)).objects().getFirst();
    assertThat(listed.etag()).isEqualTo(info.etag());
    assertThat(listed.size()).isEqualTo(1000);
  }

  @Test
  void readsARangeInPiecesIntoAnyKindOfBuffer() throws IOException {
    byte[] content = bytes(300_000);
    put("k", content);
    try (UfsStream stream = ufs().open("k", new ByteRange(7, 200_007), ufs().stat("k"))) {
      ByteBuffer direct = ByteBuffer.allocateDirect(150_000);
      ByteBuffer heap = ByteBuffer.allocate(50_003).position(3);
      stream.readFully(direct);
      stream.readFully(heap);
      assertThat(direct.flip()).isEqualTo(ByteBuffer.wrap(content, 7, 150_000));
      assertThat(heap.position(3)).isEqualTo(ByteBuffer.wrap(content, 150_007, 50_000));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> stream.readFully(ByteBuffer.allocate(1)));
    }
  }

  @Test
  void aRangeIsCutAtTheEnd() throws IOException {
    byte[] content = bytes(100);
    put("k", content);
    assertThat(read(ufs(), "k", new ByteRange(90, 500)))
        .isEqualTo(Arrays.copyOfRange(content, 90, 100));
    assertThat(read(ufs(), "k", ALL)).isEqualTo(content);
  }

  @Test
  void aRangePastTheEndIsEmptyAndStillTellsTheVersion() throws IOException {
    put("k", bytes(100));
    put("empty", new byte[0]);
    for (String key : List.of("k", "empty")) {
      ObjectInfo info = ufs().stat(key);
      for (long start : List.of(info.size(), info.size() + 1000)) {
        try (UfsStream stream = ufs().open(key, new ByteRange(start, start + 10), null)) {
          assertThat(stream.range().isEmpty()).isTrue();
          assertThat(stream.info().isSameVersion(info)).isTrue();
        }
      }
    }
  }

  @Test
  void whatIsNoObjectIsNotFound() throws IOException {
    put("folder/file", bytes(1));
    for (String key : List.of("missing", "folder", "folder/", "folder/file/below", "")) {
      assertFails(Reason.NOT_FOUND, () -> ufs().stat(key));
      assertFails(Reason.NOT_FOUND, () -> ufs().open(key, ALL, null));
    }
  }

  @Test
  void aPinnedReadOfAReplacedOrDeletedObjectIsChanged() throws IOException {
    put("k", "one".getBytes(UTF_8));
    ObjectInfo first = ufs().stat("k");
    put("k", "two".getBytes(UTF_8));
    assertFails(Reason.CHANGED, () -> ufs().open("k", ALL, first));
    put("k", "x".getBytes(UTF_8));
    assertFails(Reason.CHANGED, () -> ufs().open("k", new ByteRange(2, 3), first));
    delete("k");
    assertFails(Reason.CHANGED, () -> ufs().open("k", ALL, first));
  }

  @Test
  void aReplacementDuringAReadNeverMixesVersions() throws IOException {
    byte[] first = bytes(200_000);
    put("k", first);
    ByteBuffer seen = ByteBuffer.allocate(first.length);
    try (UfsStream stream = ufs().open("k", ALL, null)) {
      stream.readFully(seen.limit(1000));
      put("k", new byte[first.length]);
      stream.readFully(seen.limit(first.length));
      assertThat(seen.array()).isEqualTo(first);
    } catch (ReadException e) {
      assertThat(e.reason()).isEqualTo(Reason.CHANGED);
    }
  }

  @Test
  void keysHoldAnyText() throws IOException {
    List<String> keys =
        List.of("100%", "a b", "a%20b", "a+b", "q?x=1&y#z;", "Ünï/日本語/😀", "<'\">", "..a", "a..");
    for (String key : keys) {
      put(key, key.getBytes(UTF_8));
    }
    for (String key : keys) {
      assertThat(read(ufs(), key, ALL)).asString(UTF_8).isEqualTo(key);
      assertThat(listAll(ufs(), key, "", "", 5)).containsExactly(key);
    }
    assertThat(listAll(ufs(), "", "", "", 100)).containsExactlyInAnyOrderElementsOf(keys);
  }

  @Test
  void listsInByteOrderWhateverThePageSize() throws IOException {
    List<String> keys = List.of("a-b", "a.b/x", "a/b", "a/c/d", "a0", "b", "é");
    for (String key : keys.reversed()) {
      put(key, bytes(1));
    }
    for (int pageSize : List.of(1, 2, 7, 1000)) {
      assertThat(listAll(ufs(), "", "", "", pageSize)).isEqualTo(keys);
      assertThat(listAll(ufs(), "", "/", "", pageSize))
          .containsExactly("a-b", "a.b/", "a/", "a0", "b", "é");
    }
  }

  @Test
  void listsByPrefixDelimiterAndStart() throws IOException {
    for (String key : List.of("a/1", "a/2-x", "a/2-y", "a/3/z", "ab", "c")) {
      put(key, bytes(1));
    }
    assertThat(listAll(ufs(), "a", "/", "", 10)).containsExactly("a/", "ab");
    assertThat(listAll(ufs(), "a/", "/", "a/1", 10)).containsExactly("a/2-x", "a/2-y", "a/3/");
    assertThat(listAll(ufs(), "a/", "-", "", 10)).containsExactly("a/1", "a/2-", "a/3/z");
    assertThat(listAll(ufs(), "", "/", "a/", 10)).containsExactly("ab", "c");
    assertThat(listAll(ufs(), "", "", "a/2-y", 10)).containsExactly("a/3/z", "ab", "c");
    assertThat(listAll(ufs(), "nothing/", "/", "", 10)).isEmpty();
    assertThat(listAll(ufs(), "", "", "", 0)).isEmpty();
  }

  @Test
  void aListingShowsTheCurrentNames() throws IOException {
    put("a", bytes(1));
    assertThat(listAll(ufs(), "", "", "", 10)).containsExactly("a");
    put("b", bytes(1));
    delete("a");
    assertThat(listAll(ufs(), "", "", "", 10)).containsExactly("b");
  }

  @Test
  void aTokenFromElsewhereIsInvalid() {
    assertFails(Reason.INVALID, () -> ufs().list(new ListQuery("", "", "", "not a token", 1)));
  }

  static byte[] bytes(int count) {
    byte[] content = new byte[count];
    new Random(count).nextBytes(content);
    return content;
  }

  static byte[] read(Ufs ufs, String key, ByteRange range) throws ReadException {
    try (UfsStream stream = ufs.open(key, range, null)) {
      ByteBuffer content = ByteBuffer.allocate(Math.toIntExact(stream.range().length()));
      stream.readFully(content);
      return content.array();
    }
  }

  /** The keys and common prefixes of all pages. */
  static List<String> listAll(Ufs ufs, String prefix, String delimiter, String after, int pageSize)
      throws ReadException {
    List<String> items = new ArrayList<>();
    for (String token = ""; token != null; ) {
      Listing page = ufs.list(new ListQuery(prefix, delimiter, after, token, pageSize));
      List<String> keys = page.objects().stream().map(Listing.Entry::key).toList();
      assertThat(keys).isSortedAccordingTo(Utf8Order::compare);
      assertThat(page.prefixes()).isSortedAccordingTo(Utf8Order::compare);
      assertThat(keys.size() + page.prefixes().size()).isLessThanOrEqualTo(pageSize);
      Stream.concat(keys.stream(), page.prefixes().stream())
          .sorted(Utf8Order::compare)
          .forEach(items::add);
      token = page.nextToken();
    }
    return items;
  }

  static void assertFails(Reason reason, ThrowingCallable call) {
    assertThatExceptionOfType(ReadException.class)
        .isThrownBy(call)
        .satisfies(e -> assertThat(e.reason()).as(e.getMessage()).isEqualTo(reason));
  }
}
