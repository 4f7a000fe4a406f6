package io.ringcache.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.Deque;

/** Writes one of S3's documents. Element names are the caller's constants; all text is escaped. */
final class Xml {
  private final StringBuilder text =
      new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
  private final Deque<String> open = new ArrayDeque<>();

  /** A result, which unlike an error is in S3's namespace. */
  static Xml result(String root) {
    Xml xml = new Xml();
    xml.text.append('<').append(root);
    xml.text.append(" xmlns=\"http://s3.amazonaws.com/doc/2006-03-01/\">");
    xml.open.push(root);
    return xml;
  }

  Xml start(String name) {
    text.append('<').append(name).append('>');
    open.push(name);
    return this;
  }

  Xml end() {
    text.append("</").append(open.pop()).append('>');
    return this;
  }

  /**
   * As in S3, a character that XML 1.0 lacks becomes a reference, which a strict parser refuses.
   * That is better than another key's name, and is what {@code encoding-type=url} is for.
   */
  Xml element(String name, Object value) {
    start(name);
    String content = value.toString();
    for (int i = 0; i < content.length(); i++) {
      char c = content.charAt(i);
      switch (c) {
        case '&' -> text.append("&amp;");
        case '<' -> text.append("&lt;");
        case '>' -> text.append("&gt;");
        case '"' -> text.append("&quot;");
        default -> {
          if (c < ' ' || c >= 0xfffe) {
            text.append("&#x").append(Integer.toHexString(c)).append(';');
          } else {
            text.append(c);
          }
        }
      }
    }
    return end();
  }

  /** Everything in the cache has this one owner. */
  Xml owner() {
    return start("Owner").element("ID", "ringcache").element("DisplayName", "ringcache").end();
  }

  /** Closes whatever is open. */
  byte[] finish() {
    while (!open.isEmpty()) {
      end();
    }
    return text.toString().getBytes(UTF_8);
  }
}
