package io.ringcache.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeadReaderTest {
  private static final String TWO_REQUESTS =
      "GET /b/k?x=1 HTTP/1.1\r\nhOsT:  h \r\nRange: bytes=0-1\r\nX-Long: "
          + "v".repeat(700)
          + "\r\n\r\n\r\nHEAD / HTTP/1.0\nIf-Match: a\nIf-Match: b\n\n";

  @Test
  void readsPipelinedRequestsAndLeavesWhatFollows() throws Exception {
    ByteBuf input = bytes(TWO_REQUESTS + "body");
    HeadReader head = new HeadReader();

    assertThat(head.read(input)).isTrue();
    assertThat(head.firstWordIs("GET")).isTrue();
    assertThat(head.secondWord()).isEqualTo("/b/k?x=1");
    assertThat(head.restIs("HTTP/1.1")).isTrue();
    assertThat(head.get(HeaderName.HOST)).isEqualTo("h");
    assertThat(head.has(HeaderName.DATE)).isFalse();

    assertThat(head.read(input)).isTrue();
    assertThat(head.firstWord()).isEqualTo("HEAD");
    assertThat(head.get(HeaderName.IF_MATCH)).isEqualTo("a,b");
    assertThat(head.get(HeaderName.RANGE)).isNull();
    assertThat(input.toString(ISO_8859_1)).isEqualTo("body");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GET\r\n\r\n",
        "GET /\r\n\r\n",
        " / HTTP/1.1\r\n\r\n",
        "GET / HTTP/1.1\r\nHost : h\r\n\r\n",
        "GET / HTTP/1.1\r\nA: b\r\n folded\r\n\r\n",
        "GET / HTTP/1.1\r\nno colon\r\n\r\n",
        "GET / HTTP/1.1\r\nA: b\rC: d\r\n\r\n",
        "GET /\0 HTTP/1.1\r\n\r\n"
      })
  void refusesWhatTwoReadersCouldTakeDifferently(String request) {
    assertThatThrownBy(() -> new HeadReader().read(bytes(request)))
        .isInstanceOf(MalformedHttpException.class);
  }

  @Test
  void namesTheLimitThatWasPassed() {
    assertThatThrownBy(() -> new HeadReader().read(bytes("GET /" + "k".repeat(20_000))))
        .hasMessageContaining("16384 bytes");
    assertThatThrownBy(() -> new HeadReader().read(bytes("GET / H\n" + "a:b\n".repeat(200))))
        .hasMessageContaining("128 headers");
  }

  @Property(tries = 3000, seed = "1")
  void damagedInputReadsTheSameHoweverItIsSplit(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] input = TWO_REQUESTS.replace("v".repeat(650), "").getBytes(ISO_8859_1);
    for (int changes = random.nextInt(4); changes > 0; changes--) {
      input[random.nextInt(input.length)] = (byte) "\r\n :\t\0a\u00ff".charAt(random.nextInt(8));
    }
    assertThat(readAll(input, 1 + random.nextInt(9))).isEqualTo(readAll(input, input.length));
  }

  @Test
  void writtenTextCannotStartALine() throws Exception {
    HeadWriter writer = new HeadWriter().text("HTTP/1.1 200 OK").endLine();
    writer.header(HeaderName.ETAG, "a\r\nHost: b\u010a").header(HeaderName.CONTENT_LENGTH, 1090);
    HeadReader head = new HeadReader();
    ByteBuf written = writer.takeHead(UnpooledByteBufAllocator.DEFAULT);

    assertThat(head.read(written)).isTrue();
    assertThat(head.get(HeaderName.ETAG)).isEqualTo("a??Host: b?");
    assertThat(head.get(HeaderName.CONTENT_LENGTH)).isEqualTo("1090");
    written.release();
  }

  private static List<String> readAll(byte[] input, int step) {
    List<String> seen = new ArrayList<>();
    HeadReader head = new HeadReader();
    try {
      for (int at = 0; at < input.length; at += step) {
        ByteBuf part = Unpooled.wrappedBuffer(input, at, Math.min(step, input.length - at));
        while (part.isReadable() && head.read(part)) {
          seen.add(head.firstWord() + " " + head.secondWord());
          head.forEach((name, value) -> seen.add(name + "=" + value));
        }
      }
    } catch (MalformedHttpException e) {
      seen.add(e.getMessage());
    }
    return seen;
  }

  private static ByteBuf bytes(String text) {
    return Unpooled.copiedBuffer(text, ISO_8859_1);
  }
}
