package io.ringcache.commands;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.ringcache.harness.Child;

/** What every command promises of its output. */
final class Outputs {
  static final int FAILED = 1;
  static final int WRONG_USAGE = 2;

  private Outputs() {}

  /** An error is a line or two on standard error, and never a stack trace. */
  static void assertError(Child.Exit exit, int status, String... words) {
    assertThat(exit.err()).contains(words).doesNotContain("Exception", "\tat ");
    assertThat(exit.err().lines()).hasSizeBetween(1, 2);
    assertThat(exit.status()).as(exit.err()).isEqualTo(status);
  }

  static JsonNode json(Child.Exit exit) throws JsonProcessingException {
    return new ObjectMapper().readTree(exit.succeeded().out());
  }
}
