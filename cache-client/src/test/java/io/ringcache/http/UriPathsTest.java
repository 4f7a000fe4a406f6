package io.ringcache.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UriPathsTest {
  @ParameterizedTest
  @ValueSource(strings = {"a/b.c", "a b+c", "100%", "%2F", "a//../b", "?#;&=*", "数据/😀", "a\r\nb"})
  void anyKeySurvivesTheWire(String key) throws Exception {
    assertThat(UriPaths.encode(key)).matches("[A-Za-z0-9._~/%-]*");
    assertThat(UriPaths.decode(UriPaths.encode(key))).isEqualTo(key);
  }

  @Test
  void aPlusIsAPlusAndDecodingHappensOnce() throws Exception {
    assertThat(UriPaths.decode("a+b%2520c")).isEqualTo("a+b%20c");
  }

  @Test
  void unescapedUtf8IsTaken() throws Exception {
    assertThat(UriPaths.decode("caf\u00c3\u00a9")).isEqualTo("café");
  }

  @ParameterizedTest
  @ValueSource(strings = {"%", "%2", "%zz", "%-1", "%ff", "%c0%ae"})
  void badEscapesAreRefused(String raw) {
    assertThatThrownBy(() -> UriPaths.decode(raw)).isInstanceOf(MalformedHttpException.class);
  }
}
