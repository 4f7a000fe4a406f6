package io.ringcache.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;

/** One scrape, in Prometheus's text format. Labels are given as name, value, name, value. */
public record Metrics(String text) {
  /** The lines of the series with this name and these labels. */
  public List<String> series(String name, String... labels) {
    return text.lines()
        .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
        .filter(
            line ->
                IntStream.range(0, labels.length / 2)
                    .mapToObj(i -> labels[2 * i] + "=\"" + labels[2 * i + 1] + "\"")
                    .allMatch(label -> line.contains("{" + label) || line.contains("," + label)))
        .toList();
  }

  /** Adds up those series. Fails the test if there is none, since counters exist from the start. */
  public double sum(String name, String... labels) {
    List<String> lines = series(name, labels);
    assertThat(lines).as("the series %s%s", name, List.of(labels)).isNotEmpty();
    return lines.stream()
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }
}
