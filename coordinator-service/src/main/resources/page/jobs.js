// The table of jobs: unfinished ones first, then the latest.

import { byId, cell, element, fillTable, fullnessCell, size, statusCell } from "./parts.js";

const MAX_ROWS = 100;

export function showJobs(jobs) {
  const shown = jobs.toReversed().sort((a, b) => Boolean(a.endedAt) - Boolean(b.endedAt)).slice(0, MAX_ROWS);
  byId("no-jobs").hidden = jobs.length > 0;
  byId("job-list").hidden = jobs.length === 0;
  fillTable(
    "jobs",
    shown.map((job) => [
      cell("wrap", job.path, element("small", {}, job.message)),
      cell("", job.type),
      statusCell(job.state),
      progressCell(job),
      cell("", new Date(job.submittedAt).toLocaleString()),
    ]),
  );
}

function progressCell(job) {
  if (job.type === "FREE") return cell("", `${size(job.bytesFreed)} freed`);
  return job.totalBytes == null ? cell("", size(job.bytesProcessed)) : fullnessCell(job.bytesProcessed, job.totalBytes);
}
