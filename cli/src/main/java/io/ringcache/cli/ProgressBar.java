package io.ringcache.cli;

import io.ringcache.admin.Sizes;
import io.ringcache.admin.Table;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One line on standard error that shows how a transfer is going. It appears after half a second, is
 * wiped when closed, and is silent unless standard error is a terminal. Any thread may update it.
 */
final class ProgressBar implements AutoCloseable {
  static final long UNKNOWN_TOTAL = -1;

  private static final long QUIET_NANOS = Duration.ofMillis(500).toNanos();
  private static final long REDRAW_NANOS = Duration.ofMillis(200).toNanos();
  private static final long RATE_WINDOW_NANOS = Duration.ofSeconds(10).toNanos();
  private static final int BAR_CHARS = 16;

  /** A line that wraps cannot be drawn over. */
  private static final int LINE_CHARS = 79;

  private static final String WIPE_REST = "\033[K";

  private record Sample(long nanos, long bytes) {}

  private final String label;
  private final @Nullable PrintStream terminal;
  private final LongSupplier nanoClock;
  private final Deque<Sample> samples = new ArrayDeque<>();
  private long nextDrawNanos;
  private boolean drawn;

  /** The label is a word or two, such as "Copying". */
  ProgressBar(String label) {
    this(label, isTerminal(2) ? System.err : null, System::nanoTime);
  }

  ProgressBar(String label, @Nullable PrintStream terminal, LongSupplier nanoClock) {
    this.label = Table.printable(label);
    this.terminal = terminal;
    this.nanoClock = nanoClock;
    nextDrawNanos = nanoClock.getAsLong() + QUIET_NANOS;
  }

  /** For when the terminal shows something else. */
  static ProgressBar hidden() {
    return new ProgressBar("", null, System::nanoTime);
  }

  /** Java asks only about standard input and output together, so Linux is asked first. */
  @SuppressWarnings("SystemConsoleNull")
  static boolean isTerminal(int descriptor) {
    if ("dumb".equals(System.getenv("TERM"))) {
      return false;
    }
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException noProc) {
      return System.console() != null;
    }
  }

  /** Cheap enough to call for every chunk. The total may change, or be {@link #UNKNOWN_TOTAL}. */
  synchronized void update(long doneBytes, long totalBytes) {
    if (terminal == null) {
      return;
    }
    Sample now = new Sample(nanoClock.getAsLong(), doneBytes);
    if (samples.isEmpty()) {
      samples.add(now);
    }
    if (now.nanos() - nextDrawNanos < 0) {
      return;
    }
    nextDrawNanos = now.nanos() + REDRAW_NANOS;
    while (samples.size() > 1 && now.nanos() - samples.getFirst().nanos() > RATE_WINDOW_NANOS) {
      samples.removeFirst();
    }
    Sample first = samples.getFirst();
    samples.add(now);
    double bytesPerSecond =
        Math.max(0, doneBytes - first.bytes()) * 1e9 / Math.max(1, now.nanos() - first.nanos());
    String line = line(doneBytes, totalBytes, bytesPerSecond);
    terminal.print("\r" + line.substring(0, Math.min(line.length(), LINE_CHARS)) + WIPE_REST);
    terminal.flush();
    drawn = true;
  }

  private String line(long done, long total, double bytesPerSecond) {
    String rate = Sizes.rounded((long) bytesPerSecond) + "/s";
    if (total <= 0) {
      return "%s %s  %s".formatted(label, Sizes.rounded(done), rate);
    }
    double share = Math.clamp((double) done / total, 0, 1);
    int filled = (int) (share * BAR_CHARS);
    return String.format(
        Locale.ROOT,
        "%s [%s%s] %d%%  %s of %s  %s%s",
        label,
        "#".repeat(filled),
        ".".repeat(BAR_CHARS - filled),
        (int) (share * 100),
        Sizes.rounded(done),
        Sizes.rounded(total),
        rate,
        bytesPerSecond < 1 ? "" : "  " + timeLeft(Math.max(0, total - done) / bytesPerSecond));
  }

  private static String timeLeft(double seconds) {
    Duration left = Duration.ofSeconds((long) Math.ceil(seconds));
    return left.toHours() > 0
        ? String.format(Locale.ROOT, "%dh%02dm left", left.toHours(), left.toMinutesPart())
        : String.format(Locale.ROOT, "%dm%02ds left", left.toMinutes(), left.toSecondsPart());
  }

  /** Wipes the line, so that other output can take its place. A later update draws it again. */
  @Override
  public synchronized void close() {
    if (terminal != null && drawn) {
      terminal.print("\r" + WIPE_REST);
      terminal.flush();
      drawn = false;
    }
  }
}
