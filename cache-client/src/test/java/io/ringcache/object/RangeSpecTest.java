package io.ringcache.object;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RangeSpecTest {
  @ParameterizedTest
  @CsvSource({
    "bytes=0-0, 0, 1",
    "bytes=10-19, 10, 20",
    "bytes=10-, 10, 100",
    "bytes=90-5000, 90, 100",
    "bytes=90-99999999999999999999999, 90, 100",
    "bytes=-10, 90, 100",
    "bytes=-5000, 0, 100",
    "BYTES=1-2, 1, 3"
  })
  void resolvesAgainstAHundredBytes(String header, long start, long end) {
    assertThat(RangeSpec.parse(header).resolve(100)).isEqualTo(new ByteRange(start, end));
  }

  @ParameterizedTest
  @ValueSource(strings = {"bytes=100-", "bytes=100-200", "bytes=-0", "bytes=99999999999999999999-"})
  void someRangesHoldNoByte(String header) {
    assertThat(RangeSpec.parse(header).resolve(100).isEmpty()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "bytes=",
        "bytes=-",
        "bytes=5",
        "bytes=9-1",
        "bytes=a-b",
        "bytes=0-1,5-6",
        "bytes=--1",
        "lines=0-1",
        "0-1"
      })
  void malformedRangesAreIgnored(String header) {
    assertThat(RangeSpec.parse(header)).isNull();
  }
}
