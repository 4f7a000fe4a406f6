package io.ringcache.job;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ringcache.admin.Report;
import io.ringcache.admin.Sizes;
import io.ringcache.admin.Table;
import io.ringcache.job.v1.Checkpoint;
import io.ringcache.job.v1.JobRecord;
import io.ringcache.job.v1.LoadOptions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One job's progress. Scripts search the text for a state's name, so no other line holds one.
 *
 * @param path as the user wrote it
 * @param verbose whether to name the files that failed
 */
public record JobReport(Job job, String path, boolean verbose) implements Report {
  @Override
  public String text() {
    JobRecord record = job.record();
    List<String> lines = new ArrayList<>();
    lines.add("Job State: " + job.state());
    if (!record.getMessage().isEmpty()) {
      lines.add("Reason: " + record.getMessage());
    }
    if (job.type() == JobType.LOAD) {
      lines.addAll(loadLines());
    } else {
      lines.add("Bytes Freed: " + Sizes.rounded(record.getMovedBytes()));
    }
    StringBuilder text =
        new StringBuilder(
            "Progress for %sing path '%s':\n".formatted(job.type().word(), Table.printable(path)));
    lines.forEach(line -> text.append('\t').append(Table.printable(line)).append('\n'));
    return text.toString();
  }

  private List<String> loadLines() {
    JobRecord record = job.record();
    Checkpoint pass = record.getCheckpoint();
    List<String> lines = new ArrayList<>();
    lines.add("Files Processed: " + pass.getFiles());
    lines.add("Inodes Processed: " + pass.getFiles());
    lines.add("Bytes Loaded: " + Sizes.rounded(record.getMovedBytes()));
    lines.add("Throughput: " + Sizes.rounded(bytesPerSecond()) + "/s");
    lines.add("Files Failed: " + pass.getFailedFiles());
    if (verbose) {
      pass.getFailuresList()
          .forEach(file -> lines.add("  " + pathOf(file) + ": " + file.getCause()));
      if (pass.getFailedFiles() > pass.getFailuresCount()) {
        lines.add("  and " + (pass.getFailedFiles() - pass.getFailuresCount()) + " more");
      }
    }
    if (record.hasTotalFiles()) {
      lines.add(
          "Total: %d files, %s"
              .formatted(record.getTotalFiles(), Sizes.rounded(record.getTotalBytes())));
    }
    if (pass.getPass() > 1) {
      lines.add("Pass: " + pass.getPass());
    }
    return lines;
  }

  @Override
  public ObjectNode json() {
    JobRecord record = job.record();
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("id", job.id())
            .put("type", job.type().name())
            .put("path", job.path())
            .put("state", job.state().name())
            .put("message", record.getMessage())
            .put("submittedAt", time(record.getSubmittedAt()))
            .put("startedAt", time(record.getStartedAt()))
            .put("endedAt", time(record.getEndedAt()));
    return job.type() == JobType.LOAD
        ? withLoadFields(json)
        : json.put("bytesFreed", record.getMovedBytes());
  }

  private ObjectNode withLoadFields(ObjectNode json) {
    JobRecord record = job.record();
    LoadOptions options = record.getOptions();
    Checkpoint pass = record.getCheckpoint();
    json.put("skipIfExists", options.getSkipIfExists())
        .put("verify", options.getVerify())
        .put("metadataOnly", options.getMetadataOnly())
        .put("bandwidth", options.getBandwidth())
        .put("fileFilterRegx", options.getFileFilter())
        .put("pass", pass.getPass())
        .put("filesProcessed", pass.getFiles())
        .put("filesFailed", pass.getFailedFiles())
        .put("bytesProcessed", processedBytes())
        .put("bytesLoaded", record.getMovedBytes())
        .put("bytesPerSecond", bytesPerSecond());
    if (record.hasTotalFiles()) {
      json.put("totalFiles", record.getTotalFiles()).put("totalBytes", record.getTotalBytes());
    }
    if (verbose) {
      ArrayNode failures = json.putArray("failedFiles");
      pass.getFailuresList()
          .forEach(f -> failures.addObject().put("path", pathOf(f)).put("cause", f.getCause()));
    }
    return json;
  }

  /** What the current pass has loaded, found cached, or given up on. */
  public long processedBytes() {
    Checkpoint pass = job.record().getCheckpoint();
    return pass.getBytes() + pass.getBytesAhead();
  }

  private long bytesPerSecond() {
    JobRecord record = job.record();
    long end = job.state().isFinished() ? record.getEndedAt() : System.currentTimeMillis();
    return (long) (record.getMovedBytes() * 1000.0 / Math.max(1, end - record.getStartedAt()));
  }

  private String pathOf(Checkpoint.FailedFile file) {
    return Job.pathOf(job.record().getMount(), file.getKey());
  }

  private static @Nullable String time(long millis) {
    return millis == 0 ? null : Instant.ofEpochMilli(millis).toString();
  }
}
