package io.ringcache.faults;

import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Judges each read, as it ends, against the history of its object. Thread-safe. */
final class Checker {
  static final Duration TTL = Duration.ofMillis(500);

  /** Room for a stalled UFS and two frozen workers, one after the other. */
  static final Duration DEADLINE = Duration.ofSeconds(15);

  /** A read may share a fetch that a fault had spoilt before the read began. */
  private static final Duration AFTERMATH = Duration.ofSeconds(4);

  /** One read. {@code entrance} is when the worker that it called was down or frozen. */
  record Read(String via, Spells entrance, History object, long startNanos) {
    Read(String via, Spells entrance, History object) {
      this(via, entrance, object, System.nanoTime());
    }
  }

  final LongAdder checked = new LongAdder();
  final LongAdder excused = new LongAdder();
  final Queue<String> violations = new ConcurrentLinkedQueue<>();

  /** The read asked for the bytes from {@code start} up to {@code end}, or the object's end. */
  void served(Read read, String etag, long start, long end, byte[] body) {
    Optional<Content> version =
        recent(read).filter(content -> CountingS3.etag(content).equals(etag)).findAny();
    if (version.isEmpty()) {
      judge(read, "it gave version " + etag + ", which was not current within the TTL");
      return;
    }
    byte[] expected =
        version.get().bytes(start, (int) Math.max(0, Math.min(end, version.get().size()) - start));
    int wrong = Arrays.mismatch(expected, body);
    judge(read, wrong < 0 ? null : "byte " + (start + wrong) + " is not that of " + version.get());
  }

  void pastTheEnd(Read read, long start) {
    judge(
        read,
        recent(read).anyMatch(content -> content.size() <= start)
            ? null
            : "it refused a range at " + start);
  }

  void absent(Read read) {
    judge(
        read,
        read.object().since(read.startNanos()).contains(null)
            ? null
            : "it was not found, but exists");
  }

  void listed(Read read, boolean present) {
    boolean right =
        read.object().since(read.startNanos()).stream()
            .anyMatch(content -> (content != null) == present);
    judge(read, right ? null : present ? "it was listed, but is deleted" : "it was not listed");
  }

  void failed(Read read, String cause) {
    boolean mayFail =
        read.entrance().anySince(read.startNanos())
            || read.object().ufsFaults.anySince(read.startNanos() - AFTERMATH.toNanos())
            || read.object().changes.anySince(read.startNanos() - TTL.toNanos());
    excused.add(mayFail ? 1 : 0);
    judge(read, mayFail ? null : "it failed: " + cause);
  }

  /** A job's report when it had ended, and again after a deposed leader had woken. */
  void jobEnded(String then, String now) {
    if (!now.equals(then)) {
      violations.add(
          "%s: a job changed after its end, from %s to %s".formatted(Instant.now(), then, now));
    }
  }

  private static Stream<Content> recent(Read read) {
    return read.object().since(read.startNanos() - TTL.toNanos()).stream().filter(Objects::nonNull);
  }

  private void judge(Read read, String wrong) {
    checked.increment();
    Duration took = Duration.ofNanos(System.nanoTime() - read.startNanos());
    if (wrong != null
        || (took.compareTo(DEADLINE) > 0 && !read.entrance().anySince(read.startNanos()))) {
      violations.add(
          "%s: %s through %s, after %d ms: %s"
              .formatted(
                  Instant.now(),
                  read.object().key,
                  read.via(),
                  took.toMillis(),
                  Objects.requireNonNullElse(wrong, "it was too slow")));
    }
  }
}
