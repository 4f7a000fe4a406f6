package io.ringcache.fill;

import io.ringcache.metadata.KnownObject;
import io.ringcache.routing.ObjectRef;

/** One page of one version, as one mount reads it. */
record PageId(ObjectRef object, String etag, long size, long offset) {
  static PageId of(KnownObject version, long offset) {
    return new PageId(version.object(), version.info().etag(), version.info().size(), offset);
  }
}
