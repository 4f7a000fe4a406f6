package io.ringcache.metadata;

import io.ringcache.http.HeadWriter;
import io.ringcache.object.ObjectInfo;
import io.ringcache.pagestore.StoredObject;
import io.ringcache.peer.PeerProtocol;
import io.ringcache.routing.ObjectRef;
import io.ringcache.routing.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot that also keeps what each read of it would otherwise work out again. Threads may race
 * to fill those fields; they compute equal values.
 */
public final class KnownObject extends Snapshot {
  private volatile @Nullable StoredObject stored;
  private volatile byte @Nullable [] headerLines;

  public KnownObject(ObjectRef object, ObjectInfo info, long checkedAtNanos) {
    super(object, info, checkedAtNanos);
  }

  public static KnownObject of(Snapshot snapshot) {
    return snapshot instanceof KnownObject known
        ? known
        : new KnownObject(snapshot.object(), snapshot.info(), snapshot.checkedAtNanos());
  }

  /** This version's name in the page store. */
  public StoredObject stored() {
    StoredObject name = stored;
    if (name == null) {
      name = StoredObject.of(object().location(), info().etag(), info().size());
      stored = name;
    }
    return name;
  }

  /** The lines that describe this version in a response. The caller must not change them. */
  public byte[] headerLines() {
    byte[] lines = headerLines;
    if (lines == null) {
      HeadWriter writer = new HeadWriter();
      PeerProtocol.writeObjectHeaders(writer, info(), info().headers());
      lines = writer.takeBytes();
      headerLines = lines;
    }
    return lines;
  }
}
