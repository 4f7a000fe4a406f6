package io.ringcache.routing;

import io.netty.channel.EventLoop;
import io.netty.util.ReferenceCounted;
import io.ringcache.object.ByteRange;
import io.ringcache.object.ReadException;
import java.util.concurrent.CompletableFuture;

/** The sink of a read that is made for its version, or for its effect alone. */
public record SnapshotSink(EventLoop loop, CompletableFuture<Snapshot> snapshot)
    implements ReadSink {
  public SnapshotSink(EventLoop loop) {
    this(loop, new CompletableFuture<>());
  }

  @Override
  public void head(Snapshot version, ByteRange range, Origin origin) {
    snapshot.complete(version);
  }

  @Override
  public void data(ReferenceCounted chunk, int bytes, Origin origin) {
    chunk.release();
  }

  @Override
  public boolean wantsData() {
    return true;
  }

  @Override
  public void end() {}

  @Override
  public void fail(ReadException failure) {
    snapshot.completeExceptionally(failure);
  }
}
