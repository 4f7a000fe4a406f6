package io.ringcache.ufs;

import com.google.common.base.Throwables;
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
        blame(cause), "cannot read '" + key + "': " + MountRoot.describe(cause), cause);
  }

  /**
   * A worker that is out of descriptors has failed, not the UFS, so others read round it. The JDK
   * has no exception for that.
   */
  static Reason blame(Exception cause) {
    String message = String.valueOf(Throwables.getRootCause(cause).getMessage());
    return message.contains("Too many open files") ? Reason.PEER_FAILED : Reason.UFS_FAILED;
  }

  static void checkFits(int wantedBytes, long remainingBytes) {
    if (wantedBytes > remainingBytes) {
      throw new IllegalArgumentException(
          "asked for " + wantedBytes + " bytes, but " + remainingBytes + " remain of the range");
    }
  }
}
