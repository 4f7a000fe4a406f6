package io.ringcache.mount;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringcache.config.Values;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A place in a UFS, as a user typed it. {@code toString} gives its one canonical spelling. */
sealed interface UfsUri {
  Pattern WITH_SCHEME = Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*):(/.*)", Pattern.DOTALL);

  /** The key is taken literally, as the AWS command line takes it. */
  record S3(String bucket, String key) implements UfsUri {
    @Override
    public String toString() {
      return "s3://" + bucket + (key.isEmpty() ? "" : "/" + key);
    }
  }

  /** The path is absolute and normalised. */
  record Directory(String path) implements UfsUri {
    @Override
    public String toString() {
      return "file://" + path.replace("%", "%25");
    }
  }

  /** A plain path that is relative is taken from the working directory. */
  static UfsUri parse(String text) {
    Matcher uri = WITH_SCHEME.matcher(text);
    if (!uri.matches()) {
      if (text.isBlank()) {
        throw new IllegalArgumentException("the UFS URI is empty");
      }
      return directory(text);
    }
    return switch (uri.group(1).toLowerCase(Locale.ROOT)) {
      case "s3", "s3a" -> s3(uri.group(2));
      case "file" -> file(uri.group(2));
      default ->
          throw new IllegalArgumentException(
              "a UFS cannot be of the kind "
                  + Values.quote(uri.group(1))
                  + "; give s3://bucket/prefix, file:///folder or a path");
    };
  }

  private static S3 s3(String rest) {
    Matcher parts = Pattern.compile("//([\\w.-]+)(?:/(.*))?", Pattern.DOTALL).matcher(rest);
    if (!parts.matches()) {
      // The text is not quoted, since it may be of the form s3://KEY:SECRET@bucket.
      throw new IllegalArgumentException(
          "an S3 URI is s3://bucket/prefix; an endpoint and keys go in options");
    }
    return new S3(parts.group(1), parts.group(2) == null ? "" : parts.group(2));
  }

  private static Directory file(String rest) {
    String path = rest.replaceFirst("^//(localhost)?(?=/)", "");
    if (path.equals(rest) && rest.startsWith("//")) {
      throw new IllegalArgumentException(
          "a file URI has three slashes, as in file:///data, but this is "
              + Values.quote("file:" + rest));
    }
    // People type a folder's name as it is, so a plus or a lone percent sign stands for itself.
    String escaped = path.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25");
    return directory(URLDecoder.decode(escaped, UTF_8));
  }

  private static Directory directory(String path) {
    return new Directory(Path.of(path).toAbsolutePath().normalize().toString());
  }
}
