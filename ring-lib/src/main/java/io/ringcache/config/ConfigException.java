package io.ringcache.config;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** Something that the user must set up differently. The message is the line that they see. */
public final class ConfigException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public ConfigException(String message) {
    super(message);
  }

  public ConfigException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Says "{@code what}: why the file operation failed. {@code cure}". */
  public static ConfigException ofFile(String what, IOException cause, String cure) {
    return new ConfigException(what + ": " + reason(cause) + ". " + cure, cause);
  }

  // The JDK's messages for these hold only the path.
  private static String reason(IOException e) {
    return switch (e) {
      case AccessDeniedException denied -> "permission denied on " + denied.getFile();
      case NoSuchFileException missing -> missing.getFile() + " does not exist";
      case FileAlreadyExistsException taken -> taken.getFile() + " is in the way";
      case CharacterCodingException notText -> "it is not UTF-8 text";
      case FileSystemException other -> Objects.toString(other.getReason(), other.toString());
      default -> Objects.toString(e.getMessage(), e.toString());
    };
  }
}
