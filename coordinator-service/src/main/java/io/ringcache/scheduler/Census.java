package io.ringcache.scheduler;

import io.ringcache.job.JobException;
import io.ringcache.job.PathListing;
import io.ringcache.object.Listing;

/**
 * Counts a load's files and bytes, so that the time left can be told. It needs a listing of its
 * own, because the load's is held back to keep memory small.
 */
final class Census implements AutoCloseable {
  private final JobRun run;
  private final Lister lister;
  private long files;
  private long bytes;
  private boolean failed;

  Census(JobRun run) {
    this.run = run;
    lister = new Lister(run, "");
  }

  /** Takes what has been listed. Once that is all, it puts the totals in the job's record. */
  void advance() {
    try {
      for (PathListing.Page page; !failed && (page = lister.poll()) != null; ) {
        if (page instanceof PathListing.Files listed) {
          files += listed.files().size();
          bytes += listed.files().stream().mapToLong(Listing.Entry::size).sum();
        }
      }
    } catch (JobException e) {
      failed =
          true; // The load does not depend on the totals, and reports its own listing's faults.
    }
    if (lister.isExhausted() && !failed && !run.record.hasTotalFiles()) {
      run.record.setTotalFiles(files).setTotalBytes(bytes);
    }
  }

  @Override
  public void close() {
    lister.close();
  }
}
