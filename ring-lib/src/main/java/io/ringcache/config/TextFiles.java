package io.ringcache.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads the small text files that people edit. */
public final class TextFiles {
  private static final int MAX_BYTES = 1 << 20;

  private TextFiles() {}

  /** The file as UTF-8, without byte order marks, which joined files have on later lines too. */
  public static String read(Path file) throws IOException {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    }
    if (bytes.length > MAX_BYTES) {
      throw new IOException("it is larger than 1MB");
    }
    String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    if (text.indexOf('\0') >= 0) {
      throw new CharacterCodingException();
    }
    // A no-break space comes with text that was pasted from a web page.
    return text.replace("\uFEFF", "").replace('\u00A0', ' ');
  }

  /** The lines that are neither blank nor {@code #} comments, stripped. */
  public static List<String> contentLines(Path file) throws IOException {
    return read(file)
        .lines()
        .map(String::strip)
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .toList();
  }
}
