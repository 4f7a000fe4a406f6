package io.ringcache.bench;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The results, as Markdown. */
final class Tables {
  record Start(double millis, double idleMib) {}

  /** A figure, and what it is compared with. */
  record Pair(double figure, double reference) {}

  private Tables() {}

  static String pairs(Map<String, List<Pair>> results) {
    StringBuilder table = new StringBuilder();
    String columns = "| %-52s | %9s | %9s | %5s |%n";
    table.append(columns.formatted("Work", "Figure", "Against", "Ratio")).append(rule(columns, 4));
    results.forEach(
        (title, pairs) ->
            table.append(
                columns.formatted(
                    title,
                    number(median(pairs, Pair::figure), 0),
                    number(median(pairs, Pair::reference), 0),
                    number(median(pairs, pair -> pair.figure() / pair.reference()), 2))));
    return table.toString();
  }

  static String hits(Map<Workload, Map<String, List<Wrk.Round>>> results) {
    StringBuilder table = new StringBuilder();
    String columns = "| %-12s | %-9s | %14s | %17s | %10s | %8s | %11s |%n";
    table.append(
        columns.formatted(
            "Workload",
            "Server",
            "Per CPU-second",
            "Its range",
            "Per second",
            "p99 ms",
            "÷ best peer"));
    table.append(rule(columns, 7));
    results.forEach(
        (workload, servers) -> {
          double bestPeer =
              servers.keySet().stream()
                  .filter(name -> !name.equals(Server.OURS))
                  .mapToDouble(name -> median(servers.get(name), Wrk.Round::perCpuSecond))
                  .max()
                  .orElse(Double.NaN);
          servers.forEach(
              (name, rounds) -> {
                double rate = median(rounds, Wrk.Round::perCpuSecond);
                var rates =
                    rounds.stream().mapToDouble(Wrk.Round::perCpuSecond).summaryStatistics();
                table.append(
                    columns.formatted(
                        workload.title,
                        name,
                        number(rate, 0),
                        number(rates.getMin(), 0) + " to " + number(rates.getMax(), 0),
                        number(median(rounds, Wrk.Round::perSecond), 0),
                        number(median(rounds, Wrk.Round::p99Millis), 2),
                        number(rate / bestPeer, 2)));
              });
        });
    return table.toString();
  }

  static String starts(Map<String, List<Start>> results) {
    StringBuilder table = new StringBuilder();
    String columns = "| %-9s | %17s | %11s | %18s |%n";
    table.append(
        columns.formatted("Server", "Exec to ready, ms", "÷ ringcache", "Idle resident, MiB"));
    table.append(rule(columns, 4));
    double ours = median(results.get(Server.OURS), Start::millis);
    results.forEach(
        (name, starts) ->
            table.append(
                columns.formatted(
                    name,
                    number(median(starts, Start::millis), 0),
                    number(median(starts, Start::millis) / ours, 1),
                    number(median(starts, Start::idleMib), 0))));
    return table.toString();
  }

  private static String rule(String columns, int count) {
    return columns.formatted(Collections.nCopies(count, "").toArray()).replace(' ', '-');
  }

  private static String number(double value, int decimals) {
    return Double.isNaN(value) ? "" : String.format(Locale.ROOT, "%,." + decimals + "f", value);
  }

  private static <T> double median(Collection<T> all, ToDoubleFunction<T> measure) {
    double[] sorted = all.stream().mapToDouble(measure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
