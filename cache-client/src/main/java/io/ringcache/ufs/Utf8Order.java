package io.ringcache.ufs;

/** The order of S3's listings. {@link String#compareTo} differs from it above U+FFFF. */
public final class Utf8Order {
  private Utf8Order() {}

  public static int compare(String left, String right) {
    int common = Math.min(left.length(), right.length());
    for (int i = 0; i < common; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }
}
