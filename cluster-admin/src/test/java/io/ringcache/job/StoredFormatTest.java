package io.ringcache.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.TextFormat;
import io.ringcache.job.v1.JobRecord;
import io.ringcache.membership.JobRecords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The sample is what users have stored. Add another for a new format; never change this one. */
class StoredFormatTest {
  @Test
  void aJobIsReadWithEveryFieldAndUnderItsKey() throws IOException {
    byte[] sample = Files.readAllBytes(Path.of("src/test/resources/formats/1/job"));
    JobRecords.Stored stored =
        new JobRecords.Stored("load-198aece320aa8710abf8", 1, Optional.of(sample));

    Job job = Job.of(stored).orElseThrow();

    assertThat(job.id()).isEqualTo(stored.id());
    assertThat(job.record())
        .isEqualTo(
            TextFormat.parse(
                """
                type: "LOAD" state: "RUNNING" run_id: "run" mount: "data" root: "s3://b" key: "train"
                options {
                  skip_if_exists: true verify: true metadata_only: true bandwidth: 8 file_filter: ".*"
                }
                submitted_at: 1 started_at: 2 ended_at: 3 message: "why" moved_bytes: 4
                total_files: 5 total_bytes: 6 disturbed_passes: 1 free_number: 7
                checkpoint {
                  pass: 2 ring: 9 workers: 3 disturbance: "a join" after: "train/b"
                  files: 10 bytes: 11 failed_files: 1 bytes_ahead: 12
                  failures { key: "train/a" cause: "denied" }
                }
                """,
                JobRecord.class));
  }
}
