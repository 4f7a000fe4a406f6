package io.ringcache.dataport;

import java.util.List;
import java.util.Random;

/** Seeded damage to good input, with the characters and numbers that parsers trip over. */
public final class Mutants {
  private static final List<String> TRAPS =
      List.of(
          "",
          " ",
          "\t",
          "\r",
          "\n",
          "\r\n",
          "\0",
          "\177",
          "\377",
          "%",
          "%00",
          "%2",
          "%2F",
          "%ff",
          "%F0%9F",
          "+",
          "-",
          "-1",
          "0",
          "2147483648",
          "9223372036854775807",
          "9".repeat(40),
          "1e400",
          "/",
          "//",
          "..",
          ".",
          ":",
          ";",
          ",",
          "=",
          "&",
          "?",
          "#",
          "*",
          "\"",
          "\\",
          "\\u",
          "${",
          "}",
          "{",
          "[",
          "]",
          "<",
          ">",
          "@",
          "null",
          "W/",
          "é",
          "数",
          "\ud83d");

  private final Random random;

  public Mutants(long seed) {
    random = new Random(seed);
  }

  public String of(List<String> samples) {
    StringBuilder text = new StringBuilder(pick(samples));
    for (int edits = 1 + random.nextInt(3); edits > 0 && text.length() < 20_000; edits--) {
      int start = random.nextInt(text.length() + 1);
      int end = Math.min(text.length(), start + random.nextInt(8));
      String other = pick(samples);
      switch (random.nextInt(12)) {
        case 0 -> text.setLength(start);
        case 1 -> text.insert(start, text.substring(start, end).repeat(random.nextInt(2000)));
        case 2 -> text.insert(start, other.substring(random.nextInt(other.length())));
        case 3 -> text.replace(start, end, Character.toString(random.nextInt(256)));
        case 4, 5, 6, 7 -> text.insert(start, pick(TRAPS));
        default -> text.replace(start, end, pick(TRAPS));
      }
    }
    return text.toString();
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
