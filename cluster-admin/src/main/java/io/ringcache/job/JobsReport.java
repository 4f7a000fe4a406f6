package io.ringcache.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.ringcache.admin.Report;
import io.ringcache.admin.Sizes;
import io.ringcache.admin.Table;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Jobs, one to a line. */
public record JobsReport(List<Job> jobs) implements Report {
  @Override
  public String text() {
    Table table = new Table("Type", "State", "Submitted", "Files", "Bytes", "Path");
    for (Job job : jobs) {
      Instant submitted = Instant.ofEpochMilli(job.record().getSubmittedAt());
      table.add(
          job.type().name(),
          job.state().name(),
          submitted.truncatedTo(ChronoUnit.SECONDS).toString(),
          job.type() == JobType.LOAD ? Long.toString(job.record().getCheckpoint().getFiles()) : "-",
          Sizes.rounded(job.record().getMovedBytes()),
          job.path());
    }
    return table.toString();
  }

  @Override
  public JsonNode json() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    ArrayNode list = json.putArray("jobs");
    jobs.forEach(job -> list.add(new JobReport(job, job.path(), false).json()));
    return json;
  }
}
