package io.ringcache.cli;

import io.ringcache.admin.OperationException;
import io.ringcache.admin.Report;
import picocli.CommandLine.Option;

/** The {@code --format} option of every command that reports. */
final class ReportFormat {
  enum Format {
    TEXT,
    JSON
  }

  @Option(
      names = "--format",
      paramLabel = "TEXT|JSON",
      description = "The form of the output (default: TEXT).")
  Format format = Format.TEXT;

  void print(Report report) {
    System.out.print(format == Format.JSON ? report.json().toPrettyString() + "\n" : report.text());
    if (System.out.checkError()) {
      throw new OperationException("Cannot write the report to standard output.");
    }
  }
}
