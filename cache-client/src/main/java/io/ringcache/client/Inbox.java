package io.ringcache.client;

import io.netty.buffer.ByteBuf;
import io.netty.channel.EventLoop;
import io.netty.util.ReferenceCounted;
import io.ringcache.object.ByteRange;
import io.ringcache.object.ReadException;
import io.ringcache.routing.Origin;
import io.ringcache.routing.ReadSink;
import io.ringcache.routing.Snapshot;
import io.ringcache.routing.Transfer;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Carries one read from its event loop to a thread that blocks for it.
 *
 * <p>The source is held back while the queue is full, and resumed when it is half empty. The queue
 * owns its chunks; one that has been taken belongs to the taker. The lock guards all that changes
 * and is not volatile.
 */
final class Inbox implements ReadSink {
  private static final int FULL_BYTES = 2 << 20;

  private final Connections connections;
  private final ClientMetrics metrics;
  private final EventLoop loop;
  private final Consumer<IOException> onClientClosed = this::abort;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final Queue<ByteBuf> chunks = new ArrayDeque<>();
  private @Nullable Transfer transfer;
  private volatile @Nullable Snapshot version;
  private @Nullable IOException failure;
  private long queuedBytes;
  private boolean ended;
  private volatile boolean full;

  Inbox(Connections connections, ClientMetrics metrics) {
    this.connections = connections;
    this.metrics = metrics;
    this.loop = connections.nextLoop();
  }

  /**
   * Starts the read, and waits for its first bytes or its end, after which its version is fixed.
   */
  Snapshot start(Function<ReadSink, Transfer> opener) throws IOException {
    lock.lock();
    try {
      connections.addWaiter(onClientClosed);
      transfer = opener.apply(this);
      onLoop(Transfer::resume);
      awaitNews();
      return Objects.requireNonNull(version);
    } finally {
      lock.unlock();
    }
  }

  /** The next chunk, or null at the end. */
  @Nullable ByteBuf take() throws IOException {
    lock.lock();
    try {
      awaitNews();
      ByteBuf chunk = chunks.poll();
      queuedBytes -= chunk == null ? 0 : chunk.readableBytes();
      if (full && queuedBytes <= FULL_BYTES / 2) {
        full = false;
        onLoop(Transfer::resume);
      }
      if (ended && chunks.isEmpty()) {
        connections.removeWaiter(onClientClosed);
      }
      return chunk;
    } finally {
      lock.unlock();
    }
  }

  private void awaitNews() throws IOException {
    long leftNanos = connections.timeout().toNanos();
    while (chunks.isEmpty() && !ended && failure == null) {
      if (leftNanos <= 0) {
        abort(connections.timedOut());
        break;
      }
      try {
        leftNanos = changed.awaitNanos(leftNanos);
      } catch (InterruptedException e) {
        IOException interrupted = Connections.interrupted();
        abort(interrupted);
        throw interrupted;
      }
    }
    if (chunks.isEmpty() && failure != null) {
      connections.removeWaiter(onClientClosed);
      throw Connections.rethrown(failure);
    }
  }

  /** Gives the read up. Whoever takes from now on gets the failure, never an early end. */
  void abort(IOException why) {
    lock.lock();
    try {
      if (!ended && failure == null) {
        onLoop(Transfer::cancel);
      }
      failure = why;
      chunks.forEach(ByteBuf::release);
      chunks.clear();
      connections.removeWaiter(onClientClosed);
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  private void onLoop(Consumer<Transfer> action) {
    Transfer current = transfer;
    try {
      if (current != null) {
        loop.execute(() -> action.accept(current));
      }
    } catch (RejectedExecutionException e) {
      failure = Connections.closedFailure();
    }
  }

  @Override
  public EventLoop loop() {
    return loop;
  }

  @Override
  public void head(Snapshot snapshot, ByteRange range, Origin origin) {
    version = snapshot;
  }

  @Override
  public void data(ReferenceCounted chunk, int bytes, Origin origin) {
    metrics.received(bytes, origin);
    announce(
        () -> {
          if (failure != null) {
            chunk.release();
            return;
          }
          chunks.add((ByteBuf) chunk);
          queuedBytes += bytes;
          if (queuedBytes >= FULL_BYTES) {
            full = true;
          }
        });
  }

  @Override
  public boolean wantsData() {
    return !full;
  }

  @Override
  public void end() {
    announce(() -> ended = true);
  }

  @Override
  public void fail(ReadException cause) {
    announce(() -> failure = failure == null ? cause : failure);
  }

  private void announce(Runnable change) {
    lock.lock();
    try {
      change.run();
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }
}
