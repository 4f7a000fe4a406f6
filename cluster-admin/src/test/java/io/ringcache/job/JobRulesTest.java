package io.ringcache.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringcache.job.v1.JobRecord;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobRulesTest {
  @Test
  void onlyTheseMovesAreLegal() {
    List<String> legal = new ArrayList<>();
    for (JobState from : JobState.values()) {
      for (JobState to : JobState.values()) {
        try {
          legal.add(
              from + ">" + Job.move(JobRecord.newBuilder().setState(from.name()), to).getState());
        } catch (IllegalStateException refused) {
          assertThat(refused).hasMessageContaining(from.name());
        }
      }
    }
    assertThat(legal)
        .containsExactly(
            "WAITING>RUNNING",
            "WAITING>FAILED",
            "WAITING>STOPPED",
            "RUNNING>SUCCEEDED",
            "RUNNING>FAILED",
            "RUNNING>STOPPED");
  }

  @Test
  void aPatternMatchesAWholeNameOrAWholePath() {
    assertThat(FileFilter.of("part-\\d{5}").takes("data", "x/part-00001")).isTrue();
    assertThat(FileFilter.of("/data/x/.*").takes("data", "x/y/z")).isTrue();
    assertThat(FileFilter.of("part").takes("data", "x/part-00001")).isFalse();
  }

  @Test
  @Timeout(30)
  void aPatternThatWouldBacktrackForEverIsAnswered() {
    assertThat(FileFilter.of("(a+)+b").takes("data", "a".repeat(1000))).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"(a", "*.csv", "(a)\\1", "((a{1000}){1000}){1000}", "((a{999,})\\Q\\E{1,999})"})
  void aBadOrHugePatternIsRefused(String pattern) {
    assertThatThrownBy(() -> FileFilter.of(pattern)).isInstanceOf(JobException.class);
  }
}
