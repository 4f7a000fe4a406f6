package io.ringcache.bench;

import io.ringcache.harness.Sandbox;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Loads a server with wrk, on one thread. */
final class Wrk {
  private static final Pattern RESULT =
      Pattern.compile("result requests=(\\d+) micros=(\\d+) p99=(\\d+) errors=(\\d+)");

  record Round(double perCpuSecond, double perSecond, double p99Millis) {}

  private Wrk() {}

  /** Fails if any response is an error. */
  static Round run(Server server, Workload.Data data, int seconds) throws URISyntaxException {
    List<String> words =
        List.of(
            "wrk",
            "--threads=1",
            "--connections=" + data.workload().connections,
            "--duration=" + seconds,
            "--timeout=60",
            "--script=" + Path.of(Wrk.class.getResource("/bench.lua").toURI()),
            server.bucket().toString(),
            "--",
            data.requests().toString());
    try (Sandbox run = new Sandbox()) {
      double cpuBefore = server.cpuSeconds();
      String out =
          run.start("wrk", run.isolated(words))
              .awaitExit(Duration.ofSeconds(seconds + 90L))
              .succeeded()
              .out();
      double cpuSeconds = server.cpuSeconds() - cpuBefore;
      Matcher result = RESULT.matcher(out);
      if (!result.find() || result.group(1).equals("0") || !result.group(4).equals("0")) {
        throw new IllegalStateException(server.name() + " did not answer every request:\n" + out);
      }
      double requests = Double.parseDouble(result.group(1));
      return new Round(
          requests / cpuSeconds,
          requests * 1e6 / Double.parseDouble(result.group(2)),
          Double.parseDouble(result.group(3)) / 1e3);
    }
  }
}
