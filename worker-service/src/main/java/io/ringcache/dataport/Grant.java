package io.ringcache.dataport;

import io.ringcache.s3.Refusal;
import io.ringcache.s3.S3Error;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The mounts that a client may read, by name; null for all of them. */
record Grant(@Nullable Set<String> mounts) {
  static final Grant ALL = new Grant(null);

  boolean covers(String mount) {
    return mounts == null || mounts.contains(mount);
  }

  /** The refusal is the same whether or not there is such a mount. */
  void require(String mount) throws Refusal {
    if (!covers(mount)) {
      throw new Refusal(S3Error.ACCESS_DENIED, "This access key may not read that mount.");
    }
  }
}
