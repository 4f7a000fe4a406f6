package io.ringcache.membership;

import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Workers' UUIDs as people type them. */
public final class WorkerIds {
  // UUID.fromString would pad a UUID that has lost a digit, and so name another worker.
  private static final Pattern ID =
      Pattern.compile(
          "(?:worker-)?(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})",
          Pattern.CASE_INSENSITIVE);

  private WorkerIds() {}

  /** Takes either case, and the {@code worker-} prefix that Alluxio prints. */
  public static Optional<UUID> parse(String text) {
    Matcher id = ID.matcher(text.strip());
    return id.matches() ? Optional.of(UUID.fromString(id.group(1))) : Optional.empty();
  }
}
