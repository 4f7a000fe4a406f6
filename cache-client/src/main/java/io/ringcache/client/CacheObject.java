package io.ringcache.client;

import io.ringcache.membership.ClusterView;
import io.ringcache.membership.Worker;
import io.ringcache.mount.MountedKey;
import io.ringcache.object.ByteRange;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.routing.Snapshot;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * One version of an object, for reads at any position. Each gives bytes of that version, or fails
 * as {@code CHANGED}. It holds no resources, and many threads may use it at once.
 */
public final class CacheObject {
  private final Reads reads;
  private final ClusterFollower cluster;
  private final Connections connections;
  private final Snapshot version;

  CacheObject(Reads reads, ClusterFollower cluster, Connections connections, Snapshot version) {
    this.reads = reads;
    this.cluster = cluster;
    this.connections = connections;
    this.version = version;
  }

  /** {@code /NAME/key}. */
  public String path() {
    return mountedKey().path();
  }

  public ObjectInfo info() {
    return version.info();
  }

  /**
   * Fills the buffer from a position, or as much of it as the object reaches.
   *
   * @return how many bytes were read, or -1 if the position is at or past the end
   */
  public int read(long position, ByteBuffer target) throws IOException {
    int start = target.position();
    try (ObjectStream stream = stream(position, target.remaining())) {
      // Reading the end as well, rather than just the last byte, keeps the connection for reuse.
      while (target.hasRemaining() ? stream.read(target) >= 0 : stream.read() >= 0) {}
    }
    return position < info().size() ? target.position() - start : -1;
  }

  /** Streams {@code length} bytes from an offset, or as many as there are. The caller closes it. */
  public ObjectStream stream(long offset, long length) throws IOException {
    if (offset < 0 || length < 0) {
      throw new IllegalArgumentException("negative offset or length: " + offset + ", " + length);
    }
    long start = Math.min(offset, info().size());
    return reads.pinned(
        version, new ByteRange(start, start + Math.min(length, info().size() - start)));
  }

  /** Who owns each stripe now. An empty object has one; a ring without workers gives none. */
  public List<Stripe> stripes() {
    ClusterView view = cluster.view();
    long stripeBytes = view.settings().stripeBytes();
    List<Stripe> stripes = new ArrayList<>();
    for (long offset = 0; offset == 0 || offset < info().size(); offset += stripeBytes) {
      Worker owner = view.owner(version.locationHash(), offset / stripeBytes);
      if (owner != null) {
        long length = Math.min(stripeBytes, info().size() - offset);
        stripes.add(new Stripe(offset, length, owner.id(), owner.dataAddress(), owner.isOnline()));
      }
    }
    return stripes;
  }

  /** How many bytes of the object's current version its owners hold. One that is down has none. */
  public long cachedBytes() throws IOException {
    long total = 0;
    for (String owner :
        stripes().stream().filter(Stripe::online).map(Stripe::address).distinct().toList()) {
      try {
        Documents.Held held =
            connections.fetch(
                Address.parse(owner), Documents.held(mountedKey()), Documents::parseHeld);
        if (held.size() != info().size()) {
          throw new ReadException(Reason.CHANGED, path() + " has changed since it was opened.");
        }
        total += held.cachedBytes();
      } catch (ReadException e) {
        if (e.reason() != Reason.PEER_FAILED) {
          throw e;
        }
      }
    }
    return total;
  }

  private MountedKey mountedKey() {
    return new MountedKey(version.object().mount(), version.object().key());
  }
}
