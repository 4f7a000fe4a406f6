package io.ringcache.s3;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.object.ObjectInfo;
import io.ringcache.s3.Preconditions.Outcome;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreconditionsTest {
  private static final ObjectInfo OBJECT =
      new ObjectInfo(1, "v1", Instant.parse("2020-01-01T00:00:05.900Z"), Map.of(), true);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # If-Match | If-None-Match | modified since | unmodified since | outcome
                     |               |      |      | PROCEED
          "v1"       |               |      |      | PROCEED
          v1         |               |      |      | PROCEED
          "v0", "v1" |               |      |      | PROCEED
          *          |               |      |      | PROCEED
          "*"        |               |      |      | FAILED
          "v2"       |               |      |      | FAILED
          W/"v1"     |               |      |      | FAILED
                     | W/"v1"        |      |      | NOT_MODIFIED
                     | *             |      |      | NOT_MODIFIED
                     | "v2"          |      |      | PROCEED
                     |               | 04   |      | PROCEED
                     |               | 05   |      | NOT_MODIFIED
                     |               |      | 04   | FAILED
                     |               |      | 05   | PROCEED
                     |               | junk | junk | PROCEED
          "v1"       |               |      | 04   | PROCEED
                     | "v1"          | 04   |      | NOT_MODIFIED
                     | "v2"          | 05   |      | PROCEED
          "v2"       | "v1"          |      |      | FAILED
          """)
  void follows(String match, String noneMatch, String since, String notSince, Outcome outcome) {
    assertThat(new Preconditions(match, noneMatch, date(since), date(notSince)).evaluate(OBJECT))
        .isEqualTo(outcome);
  }

  private static String date(String second) {
    return second == null ? null : "Wed, 01 Jan 2020 00:00:" + second + " GMT";
  }
}
