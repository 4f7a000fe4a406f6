package io.ringcache.bench;

import io.ringcache.harness.ProcessUse;
import java.net.URI;
import java.time.Duration;
import java.util.List;

/**
 * A running server.
 *
 * @param bucket the URL under which it serves the data folder
 * @param pids the processes whose CPU time and memory count
 * @param startTime from exec until it was ready
 */
record Server(String name, URI bucket, List<Long> pids, Duration startTime) {
  static final String OURS = "ringcache";

  double cpuSeconds() {
    return pids.stream().mapToDouble(ProcessUse::cpuSeconds).sum();
  }

  long residentBytes() {
    return pids.stream().mapToLong(ProcessUse::residentBytes).sum();
  }
}
