package io.ringcache.scheduler;

import io.ringcache.job.FileFilter;
import io.ringcache.job.JobException;
import io.ringcache.job.PathListing;
import io.ringcache.job.v1.JobRecord;
import io.ringcache.object.Listing;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/** Lists a load's files on a thread of its own, a few pages ahead of whoever takes them. */
final class Lister implements AutoCloseable {
  private static final int PAGES_AHEAD = 2;
  private static final int MAX_ATTEMPTS = 4;
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

  private final JobRun run;
  private final BlockingQueue<PathListing.Page> pages = new ArrayBlockingQueue<>(PAGES_AHEAD);
  private final Thread thread;
  private volatile @Nullable RuntimeException failure;
  private volatile boolean listedAll;

  Lister(JobRun run, String after) {
    this.run = run;
    thread = Thread.ofPlatform().name(run.job.id() + "-list").daemon().start(() -> list(after));
  }

  /** The next page, with only the files that the job takes; null if there is none yet. */
  PathListing.@Nullable Page poll() {
    RuntimeException thrown = failure;
    if (thrown != null) {
      throw thrown;
    }
    return pages.poll();
  }

  boolean isExhausted() {
    return listedAll && pages.isEmpty();
  }

  private void list(String start) {
    try {
      JobRecord record = run.job.record();
      FileFilter filter = FileFilter.of(record.getOptions().getFileFilter());
      String after = start;
      boolean more = true;
      while (more) {
        switch (pageAfter(after)) {
          case PathListing.Unreadable unreadable -> {
            pages.put(unreadable);
            after = unreadable.folder();
          }
          case PathListing.Files page -> {
            List<Listing.Entry> taken =
                page.files().stream()
                    .filter(f -> filter.takes(record.getMount(), f.key()))
                    .toList();
            pages.put(new PathListing.Files(taken, page.last(), page.more()));
            after = page.last();
            more = page.more();
          }
        }
        listedAll = !more;
        run.wake();
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException | Error e) {
      failure =
          e instanceof RuntimeException known
              ? known
              : new JobException("The coordinator cannot list " + run.job.path() + ": " + e, e);
      run.wake();
    }
  }

  private PathListing.Page pageAfter(String after) throws InterruptedException {
    for (int attempt = 1; ; attempt++) {
      try {
        return run.listing().after(after);
      } catch (ReadException e) {
        if (attempt == MAX_ATTEMPTS
            || e.reason() == Reason.DENIED
            || e.reason() == Reason.INVALID) {
          throw new JobException(
              "The coordinator cannot list %s: %s. Mend that, and submit the job again."
                  .formatted(run.job.path(), e.getMessage()),
              e);
        }
      }
      Thread.sleep(RETRY_PAUSE.multipliedBy(attempt));
    }
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
