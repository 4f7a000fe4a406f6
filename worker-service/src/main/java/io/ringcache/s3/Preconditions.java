package io.ringcache.s3;

import io.ringcache.object.ObjectInfo;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The conditional headers of a request, as they were sent; null for one that was not. */
public record Preconditions(
    @Nullable String ifMatch,
    @Nullable String ifNoneMatch,
    @Nullable String ifModifiedSince,
    @Nullable String ifUnmodifiedSince) {
  public static final Preconditions NONE = new Preconditions(null, null, null, null);

  /** S3 takes a tag without its quotes too. */
  private static final Pattern TAG = Pattern.compile("(W/)?(?:\"([^\"]*)\"|([^\\s,]+))");

  /** What to answer. */
  public enum Outcome {
    PROCEED,
    /** 304. */
    NOT_MODIFIED,
    /** 412. */
    FAILED
  }

  /** A tag overrules the date beside it, and a 412 comes before a 304. A bad date is ignored. */
  public Outcome evaluate(ObjectInfo object) {
    Instant modified = object.lastModified().truncatedTo(ChronoUnit.SECONDS);
    if (ifMatch != null) {
      if (!matches(ifMatch, object.etag(), false)) {
        return Outcome.FAILED;
      }
    } else if (modified.isAfter(date(ifUnmodifiedSince, Instant.MAX))) {
      return Outcome.FAILED;
    }
    boolean changed =
        ifNoneMatch != null
            ? !matches(ifNoneMatch, object.etag(), true)
            : modified.isAfter(date(ifModifiedSince, Instant.MIN));
    return changed ? Outcome.PROCEED : Outcome.NOT_MODIFIED;
  }

  private static boolean matches(String tags, String etag, boolean weakWillDo) {
    // Every pinned read sends exactly this.
    if (tags.length() == etag.length() + 2
        && tags.startsWith("\"")
        && tags.startsWith(etag, 1)
        && tags.endsWith("\"")) {
      return true;
    }
    for (Matcher tag = TAG.matcher(tags); tag.find(); ) {
      boolean same = etag.equals(tag.group(2)) || etag.equals(tag.group(3));
      if (tag.group().equals("*") || (same && (weakWillDo || tag.group(1) == null))) {
        return true;
      }
    }
    return false;
  }

  private static Instant date(@Nullable String text, Instant otherwise) {
    try {
      return text == null
          ? otherwise
          : DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from);
    } catch (DateTimeException e) {
      return otherwise;
    }
  }
}
