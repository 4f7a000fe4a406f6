package io.ringcache.admin;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text in aligned columns. A row is always one line, whatever its cells hold. */
public final class Table {
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");
  private static final int GAP = 2;

  private final List<List<String>> rows = new ArrayList<>();
  private final int[] widths;

  /** The first row, which is usually the headings, sets the number of columns. */
  public Table(String... firstRow) {
    widths = new int[firstRow.length];
    add(firstRow);
  }

  public void add(String... cells) {
    List<String> row = Arrays.stream(cells).map(Table::printable).toList();
    for (int column = 0; column < widths.length; column++) {
      widths[column] = Math.max(widths[column], row.get(column).length());
    }
    rows.add(row);
  }

  /** Spells out the control characters in a user's text, so that a terminal does not obey them. */
  public static String printable(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(c -> Matcher.quoteReplacement("\\u%04x".formatted((int) c.group().charAt(0))));
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        String cell = row.get(column);
        line.append(cell).repeat(' ', widths[column] + GAP - cell.length());
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
