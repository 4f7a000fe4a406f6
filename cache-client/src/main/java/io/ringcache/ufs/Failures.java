package io.ringcache.ufs;

import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import java.io.IOException;

/** The failures that every kind of UFS words alike. */
final class Failures {
  private Failures() {}

  static ReadException notFound(String key) {
    return new ReadException(Reason.NOT_FOUND, "there is no object '" + key + "'");
  }

  static ReadException changed(String key) {
    return new ReadException(Reason.CHANGED, "'" + key + "' changed while it was being read");
  }

  static ReadException unreadable(String key, IOException cause) {
    return new ReadException(
        Reason.UFS_FAILED, "cannot read '" + key + "': " + MountRoot.describe(cause), cause);
  }

  static void checkFits(int wantedBytes, long remainingBytes) {
    if (wantedBytes > remainingBytes) {
      throw new IllegalArgumentException(
          "asked for " + wantedBytes + " bytes, but " + remainingBytes + " remain of the range");
    }
  }
}
